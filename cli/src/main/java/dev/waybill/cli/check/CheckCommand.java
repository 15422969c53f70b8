package dev.waybill.cli.check;

import dev.waybill.cli.client.UnusedSettings;
import dev.waybill.cli.options.ClientSettings;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Subcommand;
import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Tests the way to a cluster and reports how safe a write to a topic would be. It changes nothing. */
@Command(
        name = "check",
        header = "Say whether a write would be accepted now, and how safe it would be.",
        description = {
            "%nTests name lookup, connection, TLS, login and every advertised address. Then says, for each"
                    + " partition, how many copies an acknowledgement guarantees and how many brokers can fail"
                    + " before writes stop. Sends no record and creates no topic.",
            "%nExit status: 0 if a write would be accepted, 1 if not, 2 for wrong usage."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  waybill check -b localhost:9092 -t prices",
            "  waybill check -b kafka:9093 -t prices --command-config client.properties -X acks=1",
            "  waybill check -b localhost:9092 -t prices --json | jq '.partitions[].copies'"
        })
public final class CheckCommand extends Subcommand {
    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = {"-t", "--topic"},
            paramLabel = "TOPIC",
            description = "The topic to be written. Without it, only the cluster is tested.")
    private @Nullable String topic;

    @Option(names = "--schema-registry", paramLabel = "URL", description = "A schema registry to test as well.")
    private @Nullable String registryUrl;

    @Option(
            names = "--timeout-ms",
            paramLabel = "MS",
            description = "How long each test waits for an answer. Default: ${DEFAULT-VALUE}.")
    private int timeoutMs = 5000;

    @Option(names = "--json", description = "Print the report as one JSON object.")
    private boolean json;

    @Override
    public int run(Shell shell) throws IOException, InterruptedException {
        if (timeoutMs < 1) {
            throw new UsageException("--timeout-ms must be at least 1");
        }
        ClientSettings given = cluster.read(shell.environment(), true);
        Map<String, String> settings = given.producer();
        Map<String, String> registry = given.registry();
        if (registryUrl != null) {
            registry.put("schema.registry.url", registryUrl);
        }
        UnusedSettings.warn(settings, given, shell.err()::warning);
        Target target = Target.of(settings, Duration.ofMillis(timeoutMs));
        Report report;
        shell.err().status("checking...");
        try {
            report = new ClusterCheck(target, registry).run(topic);
        } finally {
            shell.err().status("");
        }
        if (json) {
            shell.out().printTrusted(JsonReport.of(report) + "\n");
        } else {
            TextReport.print(report, shell.out());
        }
        return report.accepted() ? ExitStatus.OK : ExitStatus.FAILED;
    }
}
