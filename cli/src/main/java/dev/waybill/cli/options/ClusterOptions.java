package dev.waybill.cli.options;

import dev.waybill.cli.shell.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where the cluster is and how the producer is set, in the spellings of Kafka's tools, old and new, and of kcat. */
public final class ClusterOptions {
    /** The key of the cluster's addresses among the settings. */
    public static final String SERVERS = "bootstrap.servers";

    @Option(
            names = {"-b", "--bootstrap-server", "--broker-list"},
            paramLabel = "HOST:PORT",
            description = "The cluster: one or more addresses, with commas between. The usual port is 9092.")
    private @Nullable String servers;

    @Option(
            names = {"-X", "--command-property", "--producer-property"},
            paramLabel = "KEY=VALUE",
            description = "A producer setting, such as acks=all. Repeatable.")
    private List<String> properties = new ArrayList<>();

    @Option(
            names = {"--command-config", "--producer.config"},
            paramLabel = "FILE",
            description = "A properties file of producer settings. -X overrides it.")
    private @Nullable Path file;

    @Mixin
    private ProfileOptions profile = new ProfileOptions();

    /**
     * Everything that was given. Each overrides those before it: the profile, {@code -F}, {@code --command-config},
     * {@code -X}, {@code -b}.
     *
     * @param useDefaultProfile whether to read the profile that the environment names
     */
    public ClientSettings read(Map<String, String> environment, boolean useDefaultProfile) {
        return profile.read(environment, useDefaultProfile).withFlags(file, properties, servers);
    }

    /** Refuses settings that name no cluster. There is no default, so that data never goes somewhere by accident. */
    public static void requireServers(Map<String, String> settings) {
        if (settings.getOrDefault(SERVERS, "").isBlank()) {
            throw new UsageException("name a cluster with --bootstrap-server HOST:PORT");
        }
    }
}
