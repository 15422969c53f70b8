package dev.waybill.cli.client;

import dev.waybill.WaybillProducer;
import dev.waybill.cli.shell.UsageException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** What the commands themselves need to know of the producer's settings. */
public final class ProducerSettings {
    /** The key of the spool's folder. */
    public static final String SPOOL = "waybill.spool.dir";

    private static final String LOGIN_HANDLER = "sasl.login.callback.handler.class";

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

    /** The spool's folder, if there is one. */
    public static @Nullable Path spool(Map<String, String> settings) {
        String folder = settings.get(SPOOL);
        return folder == null ? null : Path.of(folder.strip());
    }

    /** Whether {@code acks} is 0. */
    public static boolean isUnacknowledged(Map<String, String> settings) {
        return settings.getOrDefault("acks", "").strip().equals("0");
    }

    /** Whether interceptors are to see, and may change, each record. */
    public static boolean hasInterceptors(Map<String, String> settings) {
        return !settings.getOrDefault("interceptor.classes", "").isBlank();
    }

    /** The settings of an admin client that logs in as the producer does. */
    public static Map<String, Object> forAdmin(Map<String, ?> settings) {
        Map<String, Object> admin = new HashMap<>(settings);
        admin.remove("retries");
        // A token endpoint is enough for Waybill's producer. Kafka's clients need its handler named as well.
        if (admin.containsKey("sasl.oauthbearer.token.endpoint.url")
                && String.valueOf(admin.get("sasl.mechanism")).strip().equals("OAUTHBEARER")) {
            admin.putIfAbsent(
                    LOGIN_HANDLER, "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler");
        }
        return admin;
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
