package dev.waybill.cli.options;

import dev.waybill.cli.shell.UsageException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers settings from files and flags, later ones over earlier ones, and remembers where each came from. */
public final class ClientSettings {
    private static final List<String> REGISTRY_PREFIXES = List.of("schema.registry.", "basic.auth.", "bearer.auth.");
    private static final String DEFAULT_PORT = ":9092";
    private static final String VARIABLE = "${env:";

    /** Each names classes that are shown all the settings, and may know keys that nobody can list. */
    private static final List<String> PLUG_INS = List.of(
            "interceptor.classes",
            "partitioner.class",
            "metric.reporters",
            "sasl.client.callback.handler.class",
            "sasl.login.callback.handler.class",
            "sasl.login.class",
            "sasl.oauthbearer.jwt.retriever.class",
            "sasl.oauthbearer.jwt.validator.class",
            "security.providers",
            "ssl.engine.factory.class");

    private final Map<String, String> environment;
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Map<String, Origin> origins = new HashMap<>();

    /** Where a setting was given, which decides what becomes of it if it has no effect. */
    public enum Origin {
        /** A profile or a kcat file, which may also serve consumers. */
        PROFILE,
        /** {@code --command-config}, which is often an application's own file. Its keys mean what they do in Java. */
        CONFIG_FILE,
        /** The command line. */
        FLAG
    }

    ClientSettings(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Adds {@code --command-config}, then {@code -X}, then {@code -b}. */
    public ClientSettings withFlags(@Nullable Path file, List<String> properties, @Nullable String servers) {
        if (file != null) {
            add(Settings.load(file), Origin.CONFIG_FILE);
        }
        add(Settings.parse("-X (--command-property)", properties), Origin.FLAG);
        if (servers != null) {
            add(Map.of(ClusterOptions.SERVERS, servers), Origin.FLAG);
        }
        return this;
    }

    void add(Map<String, String> layer, Origin origin) {
        if (layer.containsKey(LibrdkafkaSettings.JAAS)) {
            values.keySet().removeAll(LibrdkafkaSettings.CREDENTIALS);
        }
        layer.forEach((spelled, value) -> {
            String key = origin == Origin.CONFIG_FILE ? spelled : LibrdkafkaSettings.javaName(spelled);
            values.put(key, key.equals(spelled) ? value : LibrdkafkaSettings.javaValue(spelled, value));
            origins.put(key, origin);
        });
    }

    /**
     * A fresh, changeable map of the producer's settings, in the Java client's terms. It holds the registry's too if a
     * plug-in might read them.
     */
    public Map<String, String> producer() {
        Map<String, String> settings = resolved(false);
        if (hasPlugIn()) {
            settings.putAll(registry());
        }
        new LibrdkafkaSettings(settings, key -> origin(key) != Origin.CONFIG_FILE).translate();
        String servers = settings.get(ClusterOptions.SERVERS);
        if (servers != null && !servers.contains("${")) {
            settings.put(ClusterOptions.SERVERS, withDefaultPort(servers));
        }
        return settings;
    }

    /** A fresh, changeable map of the schema registry's settings. */
    public Map<String, String> registry() {
        return resolved(true);
    }

    /** Whether a key is one of the schema registry's. */
    public static boolean isRegistryKey(String key) {
        for (String prefix : REGISTRY_PREFIXES) {
            if (key.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Where a key was last given. One that a command derived from its own flags counts as a flag. */
    public Origin origin(String key) {
        return origins.getOrDefault(key, Origin.FLAG);
    }

    private Map<String, String> resolved(boolean ofRegistry) {
        // A config provider named "env" has its own rules, such as a list of the variables that it may read.
        boolean leftToProvider = !ofRegistry
                && List.of(values.getOrDefault("config.providers", "").strip().split("\\s*,\\s*"))
                        .contains("env");
        Map<String, String> settings = new LinkedHashMap<>();
        values.forEach((key, value) -> {
            if (isRegistryKey(key) == ofRegistry) {
                settings.put(key, leftToProvider ? value : withVariables(value));
            }
        });
        return settings;
    }

    /** Whether a class that is not Waybill's is shown the settings. */
    public boolean hasPlugIn() {
        for (String key : PLUG_INS) {
            for (String name : values.getOrDefault(key, "").split(",", -1)) {
                if (!name.isBlank() && !name.strip().startsWith("dev.waybill.")) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether the command line holds a setting that only the schema registry could use. */
    public boolean hasRegistryFlags() {
        for (String key : values.keySet()) {
            if (isRegistryKey(key) && origin(key) == Origin.FLAG) {
                return !hasPlugIn();
            }
        }
        return false;
    }

    /** The value with each <code>${env:NAME}</code> replaced by that environment variable. */
    public String withVariables(String value) {
        if (!value.contains(VARIABLE)) {
            return value;
        }
        return Pattern.compile(Pattern.quote(VARIABLE) + "(\\w+)}")
                .matcher(value)
                .replaceAll(reference -> {
                    String found = environment.get(reference.group(1));
                    if (found == null) {
                        throw new UsageException("a setting needs the environment variable " + reference.group(1)
                                + ", which is not set");
                    }
                    return Matcher.quoteReplacement(found);
                });
    }

    private static String withDefaultPort(String servers) {
        StringJoiner all = new StringJoiner(",");
        for (String given : servers.split(",", -1)) {
            String server = given.strip();
            String host = server.substring(server.lastIndexOf('/') + 1);
            all.add(!host.isEmpty() && (host.endsWith("]") || !host.contains(":")) ? server + DEFAULT_PORT : server);
        }
        return all.toString();
    }
}
