package dev.waybill.cli.check;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.waybill.cli.check.Report.Partition;
import dev.waybill.cli.check.Report.Step;
import java.io.IOException;
import java.io.StringWriter;

/** A report as one line of JSON. What could not be learned is null. */
final class JsonReport {
    private JsonReport() {}

    static String of(Report report) throws IOException {
        // Escaping all but ASCII keeps a broker's words from driving a terminal.
        JsonFactory factory =
                JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        StringWriter text = new StringWriter();
        try (JsonGenerator json = factory.createGenerator(text)) {
            json.writeStartObject();
            json.writeBooleanField("accepted", report.accepted());
            json.writeStringField("topic", report.topic());
            json.writeStringField("acks", report.acks().setting());
            json.writeObjectField("min_insync_replicas", report.minInSync());
            json.writeArrayFieldStart("steps");
            for (Step step : report.steps()) {
                write(step, json);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("partitions");
            for (Partition partition : report.partitions()) {
                write(partition, json);
            }
            json.writeEndArray();
            json.writeFieldName("advice");
            json.writeArray(
                    report.advice().toArray(String[]::new), 0, report.advice().size());
            json.writeEndObject();
        }
        return text.toString();
    }

    private static void write(Step step, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", step.name());
        json.writeBooleanField("ok", step.ok());
        json.writeStringField("detail", step.detail());
        json.writeEndObject();
    }

    private static void write(Partition partition, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeNumberField("partition", partition.id());
        json.writeObjectField("leader", partition.leader());
        json.writeNumberField("replicas", partition.replicas());
        json.writeNumberField("in_sync", partition.inSync());
        json.writeObjectField("copies", partition.copies());
        json.writeObjectField("can_fail", partition.canFail());
        json.writeStringField("refusal", partition.refusal());
        json.writeEndObject();
    }
}
