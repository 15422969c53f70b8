package dev.waybill.acceptance.support;

import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.server.telemetry.ClientTelemetryExporter;
import org.apache.kafka.server.telemetry.ClientTelemetryExporterProvider;
import org.apache.kafka.server.telemetry.ClientTelemetryPayload;
import org.apache.kafka.shaded.io.opentelemetry.proto.metrics.v1.MetricsData;

/** A broker's plug-in that keeps each client's pushes in a file, in the node's directory, for tests to read. */
public final class TelemetryReceiver implements MetricsReporter, ClientTelemetryExporterProvider {
    /** One push, decoded by the classes that KafkaProducer encodes with. */
    public record Push(boolean terminating, MetricsData data) {}

    /** What broker 1 has received from a client so far. */
    public static List<Push> pushes(Sandbox kafka, Uuid instanceId) throws IOException {
        Path file = kafka.logFile(1).resolveSibling("telemetry-" + instanceId);
        String text = Files.exists(file) ? Files.readString(file) : "";
        List<Push> pushes = new ArrayList<>();
        for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
            String[] fields = line.split(" ", 2);
            pushes.add(new Push(
                    Boolean.parseBoolean(fields[0]),
                    MetricsData.parseFrom(Base64.getDecoder().decode(fields[1]))));
        }
        return pushes;
    }

    @Override
    public ClientTelemetryExporter clientTelemetryExporter() {
        return (context, payload) -> keep(payload);
    }

    private static void keep(ClientTelemetryPayload payload) {
        ByteBuffer data = payload.data().duplicate();
        byte[] bytes = new byte[data.remaining()];
        data.get(bytes);
        try {
            Files.writeString(
                    Path.of(System.getProperty("java.io.tmpdir"), "telemetry-" + payload.clientInstanceId()),
                    payload.isTerminating() + " " + Base64.getEncoder().encodeToString(bytes) + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void init(List<KafkaMetric> metrics) {}

    @Override
    public void metricChange(KafkaMetric metric) {}

    @Override
    public void metricRemoval(KafkaMetric metric) {}

    @Override
    public void close() {}
}
