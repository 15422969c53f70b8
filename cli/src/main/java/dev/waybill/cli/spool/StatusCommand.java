package dev.waybill.cli.spool;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.cli.produce.report.SpoolOutcome;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Style;
import dev.waybill.cli.shell.Table;
import dev.waybill.delivery.SpoolStatus;
import dev.waybill.internal.spool.SpoolFolder;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code waybill spool status}. */
@Command(
        name = "status",
        header = "Show what a spool holds, for each topic.",
        description = "%nIt changes nothing, and works while a producer runs on the folder.",
        footerHeading = "%nExamples:%n",
        footer = "  waybill spool status --json /var/spool/orders")
final class StatusCommand extends FolderCommand {
    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Override
    int run(Shell shell, SpoolFolder.Status status) throws IOException {
        if (json) {
            shell.out().println(toJson(status));
        } else {
            print(status, shell.out());
        }
        return ExitStatus.OK;
    }

    private void print(SpoolFolder.Status status, Output out) {
        SpoolStatus spool = status.spool();
        out.println(Style.STRONG, records(spool.records()) + " waiting in " + folder);
        if (!spool.topics().isEmpty()) {
            Table table = new Table("topic", "records", "size", "oldest", "set aside");
            for (SpoolStatus.Topic topic : spool.topics()) {
                table.add(
                        topic.setAside() > 0 ? Style.WARNING : null,
                        topic.name(),
                        topic.records(),
                        size(topic.bytes()),
                        topic.records() == 0 ? "-" : age(topic.oldestAge()),
                        topic.setAside());
            }
            table.print(out);
        }
        out.println("Owner:   "
                + (status.owner().isPresent() ? "process " + status.owner().getAsLong() : "none is running"));
        out.println("Cluster: " + (status.clusterId().isEmpty() ? "none reached yet" : status.clusterId()));
        out.println("Disk:    " + size(spool.diskBytes()) + ", with the room that it reserves");
        if (spool.damagedBytes() > 0) {
            out.println(Style.BAD, SpoolOutcome.describeDamage(folder, spool.damagedBytes()));
        }
    }

    private static String size(long bytes) {
        if (bytes < 1 << 10) {
            return bytes + " B";
        }
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %siB", bytes / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
    }

    private static String age(Duration age) {
        if (age.toMinutes() < 2) {
            return age.toSeconds() + " s";
        }
        return age.toHours() < 2 ? age.toMinutes() + " min" : age.toHours() + " h";
    }

    private static String toJson(SpoolFolder.Status status) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.writeStartObject();
            json.writeNumberField("records", status.spool().records());
            json.writeNumberField("disk_bytes", status.spool().diskBytes());
            json.writeNumberField("damaged_bytes", status.spool().damagedBytes());
            json.writeObjectField(
                    "owner", status.owner().isPresent() ? status.owner().getAsLong() : null);
            json.writeStringField("cluster_id", status.clusterId().isEmpty() ? null : status.clusterId());
            json.writeArrayFieldStart("topics");
            for (SpoolStatus.Topic topic : status.spool().topics()) {
                json.writeStartObject();
                json.writeStringField("topic", topic.name());
                json.writeNumberField("records", topic.records());
                json.writeNumberField("bytes", topic.bytes());
                json.writeNumberField("oldest_age_seconds", topic.oldestAge().toMillis() / 1000.0);
                json.writeNumberField("set_aside", topic.setAside());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        return text.toString();
    }
}
