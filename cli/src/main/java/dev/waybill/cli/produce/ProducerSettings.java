package dev.waybill.cli.produce;

import dev.waybill.cli.shell.UsageException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerConfig;

/** What the command itself needs to know of the producer's settings. */
final class ProducerSettings {
    /** Keys under these belong to plug-ins, whose settings nobody can list. */
    private static final List<String> OPEN_PREFIXES = List.of("waybill.", "sasl.", "ssl.", "config.providers.");

    private static final List<String> PLUG_INS =
            List.of("interceptor.classes", "partitioner.class", "metric.reporters");

    private ProducerSettings() {}

    static int maxRecordSize(Map<String, String> settings) {
        return (int) Math.min(Integer.MAX_VALUE, number(settings, "max.request.size", 1 << 20));
    }

    /** The soonest that a record can time out. */
    static Duration shortestTimeout(Map<String, String> settings) {
        return Duration.ofMillis(
                Math.min(number(settings, "max.block.ms", 60_000), number(settings, "delivery.timeout.ms", 120_000)));
    }

    static boolean isUnacknowledged(Map<String, String> settings) {
        return settings.getOrDefault("acks", "").strip().equals("0");
    }

    /** A misspelt setting, or one of librdkafka's, would otherwise be ignored in silence. */
    static void noticeStrangers(Map<String, String> settings, Consumer<String> notices) {
        if (PLUG_INS.stream().anyMatch(key -> !settings.getOrDefault(key, "").isBlank())) {
            return;
        }
        Set<String> known = ProducerConfig.configNames();
        for (String key : settings.keySet()) {
            if (!known.contains(key) && OPEN_PREFIXES.stream().noneMatch(key::startsWith)) {
                // A stray line of a properties file can be half of a secret, so only what looks like a key is shown.
                String shown = key.matches("[a-z]+(\\.[a-z0-9]+)+|[a-z]{1,5}") ? key : "one of the keys given";
                notices.accept(shown + " is not a producer setting and has no effect");
            }
        }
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
