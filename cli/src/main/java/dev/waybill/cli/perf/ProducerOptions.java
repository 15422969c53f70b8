package dev.waybill.cli.perf;

import static dev.waybill.cli.perf.Usage.require;

import dev.waybill.cli.client.UnusedSettings;
import dev.waybill.cli.options.ClientSettings;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.options.ProfileOptions;
import dev.waybill.cli.shell.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that set the producer. Unlike the other commands' {@code -X}, the perf tool's takes several settings. */
final class ProducerOptions {
    private static final long DEFAULT_TRANSACTION_MS = 3000;

    @Option(
            names = {"-b", "--bootstrap-server"},
            paramLabel = "HOST:PORT",
            description = "The cluster: one or more addresses, with commas between.")
    private @Nullable String servers;

    @Option(
            names = {"-X", "--command-property", "--producer-props"},
            arity = "1..*",
            paramLabel = "KEY=VALUE",
            description = "Producer settings, such as acks=1 linger.ms=5.")
    private List<String> properties = new ArrayList<>();

    @Option(
            names = {"--command-config", "--producer.config"},
            paramLabel = "FILE",
            description = "A properties file of producer settings. -X overrides it.")
    private @Nullable Path file;

    @Mixin
    private ProfileOptions profile = new ProfileOptions();

    @Option(names = "--transactional-id", paramLabel = "ID", description = "Send in transactions, under this id.")
    private @Nullable String transactionalId;

    @Option(
            names = "--transaction-duration-ms",
            paramLabel = "MS",
            description = "Send in transactions of this length. Default: " + DEFAULT_TRANSACTION_MS + ".")
    private @Nullable Long transactionMs;

    /** The settings that the flags and the file add up to. */
    Map<String, String> settings(Shell shell) {
        require(transactionMs == null || transactionMs > 0, "--transaction-duration-ms must be at least 1");
        ClientSettings given = profile.read(shell.environment(), true).withFlags(file, properties, servers);
        Map<String, String> settings = given.producer();
        require(!given.hasRegistryFlags(), "perf sends no schemas, so the registry's settings have no effect");
        UnusedSettings.refuse(settings, given, shell.err()::warning);
        settings.putIfAbsent(ProducerConfig.CLIENT_ID_CONFIG, "perf-producer-client");
        if (transactionalId != null) {
            settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
        } else if (transactionMs != null) {
            settings.putIfAbsent(ProducerConfig.TRANSACTIONAL_ID_CONFIG, "performance-producer-" + UUID.randomUUID());
        }
        ClusterOptions.requireServers(settings);
        return settings;
    }

    /** How long each transaction stays open, or null if these settings use none. */
    @Nullable
    Duration transactionLength(Map<String, String> settings) {
        if (!settings.containsKey(ProducerConfig.TRANSACTIONAL_ID_CONFIG)) {
            return null;
        }
        return Duration.ofMillis(transactionMs == null ? DEFAULT_TRANSACTION_MS : transactionMs);
    }
}
