package dev.waybill.cli.options;

import dev.waybill.cli.shell.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the cluster is and how the producer is set, in the spellings of Kafka's tools, old and new, and of kcat. */
public final class ClusterOptions {
    /** The key of the cluster's addresses in {@link #settings}. */
    public static final String SERVERS = "bootstrap.servers";

    @Option(
            names = {"-b", "--bootstrap-server", "--broker-list"},
            paramLabel = "HOST:PORT",
            description = "The cluster: one or more addresses, with commas between.")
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

    /** A fresh, changeable map of the file's settings, overridden by {@code -X}, overridden by {@code -b}. */
    public Map<String, String> settings() {
        return merge(file, properties, servers);
    }

    /** The same, for a command that spells these flags in its own way. */
    public static Map<String, String> merge(@Nullable Path file, List<String> properties, @Nullable String servers) {
        Map<String, String> settings = new LinkedHashMap<>();
        if (file != null) {
            settings.putAll(Settings.load(file));
        }
        settings.putAll(Settings.parse("-X (--command-property)", properties));
        if (servers != null) {
            settings.put(SERVERS, servers);
        }
        return settings;
    }

    /** Refuses settings that name no cluster. There is no default, so that data never goes somewhere by accident. */
    public static void requireServers(Map<String, String> settings) {
        if (settings.getOrDefault(SERVERS, "").isBlank()) {
            throw new UsageException("name a cluster with --bootstrap-server HOST:PORT");
        }
    }
}
