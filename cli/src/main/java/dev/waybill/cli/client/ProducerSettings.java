package dev.waybill.cli.client;

import dev.waybill.WaybillProducer;
import dev.waybill.cli.shell.UsageException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What the commands themselves need to know of the producer's settings. */
public final class ProducerSettings {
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

    private ProducerSettings() {}

    /** A producer of bytes, or a {@link UsageException}. It does not wait for the cluster. */
    public static WaybillProducer<byte[], byte[]> newProducer(Map<String, ?> settings) {
        try {
            return new WaybillProducer<>(
                    new HashMap<String, Object>(settings), new ByteArraySerializer(), new ByteArraySerializer());
        } catch (KafkaException e) {
            throw new UsageException("these settings cannot be used", e.getCause() == null ? e : e.getCause());
        }
    }

    /** The value of {@code max.request.size}. */
    public static int maxRecordSize(Map<String, String> settings) {
        return (int) Math.min(Integer.MAX_VALUE, number(settings, "max.request.size", 1 << 20));
    }

    /** The soonest that a record can time out. */
    public static Duration shortestTimeout(Map<String, String> settings) {
        return Duration.ofMillis(
                Math.min(number(settings, "max.block.ms", 60_000), number(settings, "delivery.timeout.ms", 120_000)));
    }

    /** Whether {@code acks} is 0. */
    public static boolean isUnacknowledged(Map<String, String> settings) {
        return settings.getOrDefault("acks", "").strip().equals("0");
    }

    /** Whether interceptors are to see, and may change, each record. */
    public static boolean hasInterceptors(Map<String, String> settings) {
        return !settings.getOrDefault("interceptor.classes", "").isBlank();
    }

    /** A misspelt setting, or one of librdkafka's, would otherwise be ignored in silence. */
    public static void warnOfUnknownKeys(Map<String, String> settings, Consumer<String> warnings) {
        if (PLUG_INS.stream().anyMatch(key -> namesForeignClass(settings.getOrDefault(key, "")))) {
            return;
        }
        Set<String> known = ProducerConfig.configNames();
        for (String key : settings.keySet()) {
            if (!known.contains(key) && OPEN_PREFIXES.stream().noneMatch(key::startsWith)) {
                // A stray line of a properties file can be half of a secret, so only what looks like a key is shown.
                String shown = key.matches("[a-z]+(\\.[a-z0-9]+)+|[a-z]{1,5}") ? key : "one of the keys given";
                warnings.accept(shown + " is not a producer setting and has no effect");
            }
        }
    }

    private static boolean namesForeignClass(String value) {
        return !value.isBlank() && !value.startsWith("dev.waybill.");
    }

    private static long number(Map<String, String> settings, String key, long usual) {
        String text = settings.get(key);
        try {
            long number = text == null ? usual : Long.parseLong(text.strip());
            if (number >= 0) {
                return number;
            }
        } catch (NumberFormatException e) {
            // A config provider's variable is the producer's to resolve.
            if (text != null && text.contains("${")) {
                return usual;
            }
        }
        throw new UsageException(key + " is a whole number, 0 or more, not \"" + text + "\"");
    }
}
