package dev.waybill.cli.client;

import dev.waybill.cli.options.ClientSettings;
import dev.waybill.cli.shell.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Finds the settings that would have no effect, such as a misspelt key, so that none is ignored in silence. */
public final class UnusedSettings {
    /** The producer checks its own keys, and those of a config provider are the provider's. */
    private static final List<String> OPEN_PREFIXES = List.of("waybill.", "config.providers.");

    /** Each names classes that are shown all the settings, and may know keys that nobody can list. */
    private static final List<String> PLUG_INS = List.of(
            "interceptor.classes",
            "partitioner.class",
            "metric.reporters",
            "sasl.client.callback.handler.class",
            "sasl.login.callback.handler.class",
            "sasl.login.class",
            "sasl.oauthbearer.jwt.retriever.class",
            "security.providers",
            "ssl.engine.factory.class");

    /** librdkafka's settings that have no counterpart, and whose loss changes no record. */
    private static final Set<String> LIBRDKAFKA_TUNING = Set.of(
            "api.version.request",
            "api.version.fallback.ms",
            "broker.version.fallback",
            "broker.address.family",
            "batch.num.messages",
            "queue.buffering.max.messages",
            "socket.keepalive.enable",
            "socket.nagle.disable",
            "socket.timeout.ms",
            "log.connection.close",
            "debug");

    private static final List<String> SERIALIZERS = List.of("key.serializer", "value.serializer");
    private static final List<String> UNCHANGING_SERIALIZERS = List.of(
            "org.apache.kafka.common.serialization.ByteArraySerializer",
            "org.apache.kafka.common.serialization.StringSerializer");

    private UnusedSettings() {}

    /** For a command that sends nothing: every unknown key gets a warning. */
    public static void warn(Map<String, String> settings, Consumer<String> warnings) {
        unknownKeys(settings).forEach(key -> warnings.accept(hasNoEffect(key)));
    }

    /**
     * For a command that sends records. An unknown key is a usage error, unless it is in a file that other programs
     * may share. A setting that asks for other bytes than those sent is one wherever it is.
     */
    public static void refuse(Map<String, String> settings, ClientSettings given, Consumer<String> warnings) {
        refuseEncodings(settings);
        for (String key : unknownKeys(settings)) {
            boolean tolerated = switch (given.origin(key)) {
                case CONFIG_FILE -> true;
                case PROFILE ->
                    LIBRDKAFKA_TUNING.contains(key)
                            || ConsumerConfig.configNames().contains(key);
                case FLAG -> false;
            };
            if (!tolerated) {
                throw new UsageException(hasNoEffect(key) + "; correct it or leave it out");
            }
            warnings.accept(hasNoEffect(key));
        }
    }

    private static void refuseEncodings(Map<String, String> settings) {
        for (String key : SERIALIZERS) {
            String part = key.substring(0, key.indexOf('.'));
            String serializer = settings.get(key);
            if (serializer != null && !UNCHANGING_SERIALIZERS.contains(serializer.strip())) {
                throw new UsageException(
                        key + " cannot be used, since the input is text, not objects. For Avro, Protobuf or"
                                + " JSON Schema records give --schema-registry URL --" + part + "-schema latest");
            }
            for (String given : settings.keySet()) {
                if (given.startsWith(part + ".schema")) {
                    throw new UsageException(
                            part + ".schema is not a producer setting; give --" + part + "-schema instead");
                }
            }
        }
    }

    private static List<String> unknownKeys(Map<String, String> settings) {
        List<String> unknown = new ArrayList<>();
        if (PLUG_INS.stream().noneMatch(key -> namesForeignClass(settings.getOrDefault(key, "")))) {
            Set<String> known = ProducerConfig.configNames();
            for (String key : settings.keySet()) {
                if (!known.contains(key) && OPEN_PREFIXES.stream().noneMatch(key::startsWith)) {
                    unknown.add(key);
                }
            }
        }
        return unknown;
    }

    private static boolean namesForeignClass(String value) {
        return !value.isBlank() && !value.startsWith("dev.waybill.");
    }

    /** A stray line of a properties file can be half of a secret, so only what looks like a key is shown. */
    private static String hasNoEffect(String key) {
        String shown = key.matches("[A-Za-z]+(\\.[A-Za-z0-9]+)+|[A-Za-z]{1,5}") ? key : "one of the keys given";
        return shown + " is not a producer setting and has no effect";
    }
}
