package dev.waybill.cli.sandbox;

import dev.waybill.cli.options.Settings;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Style;
import dev.waybill.cli.shell.Subcommand;
import dev.waybill.cli.shell.UsageException;
import dev.waybill.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.errors.ApiException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a throw-away cluster until it is told to stop. */
@Command(
        name = "sandbox",
        header = "Run real Kafka on this machine until Ctrl-C.",
        description = "%nThe brokers listen on loopback only. They end with this command, however it ends, and their"
                + " data is removed. Type stop N, kill N, start N, status or quit while it runs.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  waybill sandbox --port 9092",
            "  waybill sandbox --brokers 3 --port 9092 --topic prices --partitions 6",
            "  waybill sandbox --port 9092 --setting auto.create.topics.enable=false </dev/null &"
        })
public final class SandboxCommand extends Subcommand {
    @Option(names = "--brokers", paramLabel = "N", description = "How many brokers. Default: ${DEFAULT-VALUE}.")
    private int brokers = 1;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Broker 1's port; the others follow it. Default: any free ports.")
    private @Nullable Integer port;

    @Option(
            names = {"-t", "--topic"},
            paramLabel = "TOPIC",
            description = "Create this topic, on up to 3 brokers; on 3, with min.insync.replicas=2. Repeatable.")
    private Set<String> topics = new LinkedHashSet<>();

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "The partitions of each --topic. Default: ${DEFAULT-VALUE}.")
    private int partitions = 1;

    @Option(names = "--setting", paramLabel = "KEY=VALUE", description = "A broker setting. Repeatable.")
    private List<String> settings = new ArrayList<>();

    @Option(
            names = "--jvm-option",
            paramLabel = "OPTION",
            description = "Replace the brokers' JVM options, which favour a quick start over speed. Repeatable.")
    private List<String> jvmOptions = new ArrayList<>();

    @Override
    public int run(Shell shell) throws InterruptedException {
        if (partitions < 1) {
            throw new UsageException("--partitions must be at least 1");
        }
        try (Sandbox kafka = start(shell.err())) {
            CountDownLatch ended = new CountDownLatch(1);
            shell.interrupts().listen(ended::countDown);
            topics.forEach(topic -> create(kafka, topic, shell.err()));
            shell.out().println(Style.STRONG, "bootstrap.servers=" + kafka.bootstrapServers());
            shell.err().println("Ready. " + Console.HELP);
            new Console(kafka, shell, ended::countDown).start();
            ended.await();
        }
        shell.err().println("The sandbox has ended and its data is removed.");
        return shell.interrupts().exitStatus(ExitStatus.OK);
    }

    private Sandbox start(Output err) {
        try {
            Sandbox.Builder builder = Sandbox.builder().brokers(brokers).settings(brokerSettings());
            if (port != null) {
                builder.port(port);
            }
            if (!jvmOptions.isEmpty()) {
                builder.jvmOptions(jvmOptions.toArray(String[]::new));
            }
            err.println("Starting " + (brokers == 1 ? "a Kafka broker" : brokers + " Kafka brokers") + "...");
            return builder.start();
        } catch (IllegalArgumentException e) {
            throw new UsageException("cannot start this sandbox", e);
        }
    }

    /** As a broker setting, the minimum also holds for topics that clients create. */
    private Map<String, String> brokerSettings() {
        Map<String, String> all = Settings.parse("--setting", settings);
        all.putIfAbsent("min.insync.replicas", brokers >= 3 ? "2" : "1");
        return all;
    }

    private void create(Sandbox kafka, String topic, Output err) {
        int replicas = Math.min(brokers, 3);
        try {
            kafka.createTopic(topic, partitions, replicas);
        } catch (ApiException e) {
            throw new UsageException("cannot create the topic " + topic, e);
        }
        err.println("Created " + topic + " (partitions: " + partitions + ", replicas: " + replicas + ").");
    }
}
