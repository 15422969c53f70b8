package dev.waybill.cli.spool;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.cli.client.ProducerSettings;
import dev.waybill.cli.client.UnusedSettings;
import dev.waybill.cli.options.ClientSettings;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.produce.TuningOptions;
import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.cluster.SpoolDrain;
import dev.waybill.cli.produce.report.SpoolOutcome;
import dev.waybill.cli.produce.report.Summary;
import dev.waybill.cli.shell.Shell;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.spool.SpoolFolder;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code waybill spool drain}. */
@Command(
        name = "drain",
        header = "Deliver a spool that was left behind.",
        description = "%nGive it the settings of the producer that wrote the spool. It stops when the spool is empty,"
                + " or when nothing has moved for max.block.ms (60 s).",
        footerHeading = "%nExamples:%n",
        footer = {
            "  waybill spool drain -b kafka /var/spool/orders",
            "  waybill spool drain --command-config producer.properties /var/spool/orders",
            "",
            "Exit status: 0 all written, 1 some set aside, 2 wrong usage, 3 some unknown,",
            "4 some still in the spool, 130 or 143 interrupted."
        })
final class DrainCommand extends FolderCommand {
    /** An application's settings for what happens before and after the spool. Their classes are not here. */
    private static final Set<String> APPLICATIONS_OWN =
            Set.of("key.serializer", "value.serializer", "interceptor.classes", "waybill.spool.listener");

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Option(names = "--new-cluster", description = "Send to this cluster, though the spool belongs to another.")
    private boolean newCluster;

    @Option(names = "--json", description = "Print the summary as one JSON object.")
    private boolean json;

    @Mixin
    private TuningOptions tuning = new TuningOptions();

    @Override
    int run(Shell shell, SpoolFolder.Status status) throws IOException, InterruptedException {
        Map<String, String> settings = settings(shell, status.maxBytes());
        Duration patience = ProducerSettings.shortestTimeout(settings);
        refuseIfOwned(status);
        if (newCluster && !status.clusterId().isEmpty() && !status.clusterId().equals(clusterId(settings, patience))) {
            SpoolFolder.forgetCluster(folder);
        }
        shell.interrupts().listen(() -> {});
        SpoolOutcome outcome;
        try (Connection connection = new Connection(settings)) {
            outcome = new SpoolDrain(connection, folder, shell).run(patience);
        }
        if (json) {
            shell.out().println(toJson(outcome));
        } else {
            shell.out()
                    .println(
                            Summary.styleOf(outcome.exitStatus()),
                            outcome.delivered() + " written, " + outcome.setAside() + " not written, " + outcome.lost()
                                    + " unknown, " + outcome.onDisk() + " still on disk");
            outcome.explain(shell.out());
        }
        return shell.interrupts().exitStatus(outcome.exitStatus());
    }

    private Map<String, String> settings(Shell shell, long ownersMaxBytes) {
        ClientSettings given = cluster.read(shell.environment(), true);
        Map<String, String> settings = given.producer();
        settings.keySet().removeAll(APPLICATIONS_OWN);
        settings.putIfAbsent("client.id", "waybill-spool-drain");
        settings.putIfAbsent("metric.reporters", "");
        settings.put(ProducerSettings.SPOOL, folder.toString());
        // A higher limit means larger segments, for which the reserve on a full disk would be too small.
        settings.putIfAbsent(SettingsReader.SPOOL_MAX_BYTES, Long.toString(ownersMaxBytes));
        tuning.applyTo(settings);
        UnusedSettings.refuse(settings, given, shell.err()::warning);
        ClusterOptions.requireServers(settings);
        return settings;
    }

    /** Asked first, since a spool that forgot its own cluster would also forget how to avoid duplicates there. */
    private static String clusterId(Map<String, String> settings, Duration limit)
            throws IOException, InterruptedException {
        var options = new DescribeClusterOptions().timeoutMs((int) Math.min(Integer.MAX_VALUE, limit.toMillis()));
        try (Admin admin = Admin.create(ProducerSettings.forAdmin(settings))) {
            return admin.describeCluster(options).clusterId().get();
        } catch (ExecutionException | KafkaException e) {
            throw new IOException("the new cluster did not tell its id, so the spool stays with its own", e);
        }
    }

    private static String toJson(SpoolOutcome outcome) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.writeStartObject();
            json.writeNumberField("written", outcome.delivered());
            json.writeNumberField("not_written", outcome.setAside());
            json.writeNumberField("unknown", outcome.lost());
            outcome.writeTo(json);
            json.writeEndObject();
        }
        return text.toString();
    }
}
