package dev.waybill.cli.options;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns librdkafka's settings, and so kcat's, into the Java client's. */
final class LibrdkafkaSettings {
    static final String JAAS = "sasl.jaas.config";
    static final Set<String> CREDENTIALS = Set.of("sasl.username", "sasl.password");

    private static final String MODULES = "org.apache.kafka.common.security.";
    private static final String TOPIC_PREFIX = "topic.";
    private static final String MESSAGE_TIMEOUT = "message.timeout.ms";

    private static final List<String> LOGIN_PLUG_INS =
            List.of("sasl.client.callback.handler.class", "sasl.login.callback.handler.class", "sasl.login.class");

    private final Map<String, String> settings;
    private final Predicate<String> translated;

    /** Changes {@code settings} in place, but only those keys for which {@code translated} holds. */
    LibrdkafkaSettings(Map<String, String> settings, Predicate<String> translated) {
        this.settings = settings;
        this.translated = translated;
    }

    /** The Java client's name for a setting that differs only in its name. Any other key is returned as it is. */
    static String javaName(String key) {
        return switch (key) {
            case "metadata.broker.list" -> ClusterOptions.SERVERS;
            case "sasl.mechanisms" -> "sasl.mechanism";
            case "compression.codec", "topic.compression.codec" -> "compression.type";
            case "request.required.acks", "topic.request.required.acks", "topic.acks" -> "acks";
            case "topic.partitioner", "topic.message.timeout.ms" -> key.substring(TOPIC_PREFIX.length());
            case "queue.buffering.max.ms" -> "linger.ms";
            case "message.max.bytes" -> "max.request.size";
            case "message.send.max.retries" -> "retries";
            case "max.in.flight" -> "max.in.flight.requests.per.connection";
            case "allow.auto.create.topics" -> "waybill.create.topics";
            case "sasl.oauthbearer.client.id" -> "sasl.oauthbearer.client.credentials.client.id";
            case "sasl.oauthbearer.client.secret" -> "sasl.oauthbearer.client.credentials.client.secret";
            default -> key;
        };
    }

    /** The nearest value that the Java client takes, for a key in librdkafka's spelling. */
    static String javaValue(String key, String value) {
        return switch (key) {
            case "queue.buffering.max.ms" -> value.replaceFirst("^(\\d+)\\.\\d*$", "$1");
            // An idempotent producer allows five requests, and librdkafka's default is a million.
            case "max.in.flight" -> value.matches("[6-9]|[1-9]\\d+") ? "5" : value;
            default -> value;
        };
    }

    /** Replaces the settings that differ in more than their names. */
    void translate() {
        // A login handler may read these keys itself.
        if (LOGIN_PLUG_INS.stream().noneMatch(settings::containsKey)) {
            translateLogin();
        }
        translateTls();
        String timeout = take(MESSAGE_TIMEOUT);
        if (timeout != null) {
            long ms = number(MESSAGE_TIMEOUT, timeout);
            ms = ms == 0 ? Integer.MAX_VALUE : ms;
            settings.putIfAbsent("delivery.timeout.ms", Long.toString(ms));
            // The Java client wants room for a whole request within the delivery timeout.
            settings.putIfAbsent("request.timeout.ms", Long.toString(Math.min(30_000, ms / 2)));
            settings.putIfAbsent("max.block.ms", Long.toString(ms));
        }
        String kibibytes = take("queue.buffering.max.kbytes");
        if (kibibytes != null) {
            settings.putIfAbsent(
                    "buffer.memory", Long.toString(1024 * number("queue.buffering.max.kbytes", kibibytes)));
        }
    }

    private @Nullable String take(String key) {
        return translated.test(key) ? settings.remove(key) : null;
    }

    private void translateLogin() {
        String method = take("sasl.oauthbearer.method");
        if (method != null && method.strip().equalsIgnoreCase("oidc")) {
            settings.putIfAbsent(JAAS, MODULES + "oauthbearer.OAuthBearerLoginModule required;");
        }
        String user = take("sasl.username");
        String password = take("sasl.password");
        if (user == null && password == null) {
            return;
        }
        String mechanism = settings.getOrDefault("sasl.mechanism", "").strip().toUpperCase(Locale.ROOT);
        String protocol = settings.getOrDefault("security.protocol", "").strip().toUpperCase(Locale.ROOT);
        boolean scram = mechanism.startsWith("SCRAM-");
        if (user == null || password == null || !protocol.startsWith("SASL") || !(scram || mechanism.equals("PLAIN"))) {
            throw new UsageException("sasl.username and sasl.password need each other, security.protocol=SASL_SSL or"
                    + " SASL_PLAINTEXT, and sasl.mechanism=PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512");
        }
        settings.put("sasl.mechanism", mechanism);
        settings.put(
                JAAS,
                MODULES + (scram ? "scram.ScramLoginModule" : "plain.PlainLoginModule") + " required username="
                        + quoted(user) + " password=" + quoted(password) + ";");
    }

    private void translateTls() {
        movePem("ssl.ca", "ssl.truststore.type", "ssl.truststore.certificates");
        movePem("ssl.certificate", "ssl.keystore.type", "ssl.keystore.certificate.chain");
        movePem("ssl.key", "ssl.keystore.type", "ssl.keystore.key");
        if (translated.test("ssl.endpoint.identification.algorithm")) {
            settings.replace("ssl.endpoint.identification.algorithm", "none", "");
        }
        // Certificates are always verified. Any other value stays, and is warned of.
        settings.remove("enable.ssl.certificate.verification", "true");
    }

    /** librdkafka takes each as a file, {@code .location}, or as text, {@code .pem}. */
    private void movePem(String prefix, String typeKey, String textKey) {
        String location = take(prefix + ".location");
        String text = take(prefix + ".pem");
        // "probe" asks for the system's authorities, which is Java's default.
        if (text == null && location != null && !location.equals("probe")) {
            try {
                text = Files.readString(Path.of(location.strip()), ISO_8859_1);
            } catch (IOException | IllegalArgumentException e) {
                throw new UsageException("cannot read the PEM file that " + prefix + ".location names", e);
            }
        }
        if (text != null) {
            settings.put(typeKey, "PEM");
            settings.put(textKey, text);
        }
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static long number(String key, String text) {
        try {
            return Integer.parseUnsignedInt(text.strip());
        } catch (NumberFormatException e) {
            throw new UsageException(key + " is a whole number, 0 or more");
        }
    }
}
