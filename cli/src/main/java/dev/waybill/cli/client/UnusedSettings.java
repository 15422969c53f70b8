package dev.waybill.cli.client;

import dev.waybill.cli.options.ClientSettings;
import dev.waybill.cli.shell.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Finds the settings that would have no effect, such as a misspelt key, so that none is ignored in silence. */
public final class UnusedSettings {
    /** The producer checks its own keys, and those of a config provider are the provider's. */
    private static final List<String> OPEN_PREFIXES = List.of("waybill.", "config.providers");

    /** Settings of librdkafka, and of older Java clients, that have no counterpart and whose loss changes no record. */
    private static final Set<String> FOREIGN_TUNING = Set.of(
            "api.version.fallback.ms",
            "api.version.request",
            "api.version.request.timeout.ms",
            "auto.include.jmx.reporter",
            "batch.num.messages",
            "block.on.buffer.full",
            "broker.address.family",
            "broker.address.ttl",
            "broker.version.fallback",
            "compression.level",
            "debug",
            "delivery.report.only.error",
            "enable.gapless.guarantee",
            "enable.partition.eof",
            "enable.ssl.certificate.verification",
            "log.connection.close",
            "log.queue",
            "log.thread.name",
            "log_level",
            "message.copy.max.bytes",
            "metadata.fetch.timeout.ms",
            "produce.offset.report",
            "queue.buffering.backpressure.threshold",
            "queue.buffering.max.messages",
            "queuing.strategy",
            "receive.message.max.bytes",
            "reconnect.backoff.jitter.ms",
            "socket.blocking.max.ms",
            "socket.keepalive.enable",
            "socket.max.fails",
            "socket.nagle.disable",
            "socket.receive.buffer.bytes",
            "socket.send.buffer.bytes",
            "socket.timeout.ms",
            "statistics.interval.ms",
            "sticky.partitioning.linger.ms",
            "timeout.ms",
            "topic.metadata.propagation.max.ms",
            "topic.metadata.refresh.fast.interval.ms",
            "topic.metadata.refresh.interval.ms",
            "topic.metadata.refresh.sparse");

    private static final List<String> SERIALIZERS = List.of("key.serializer", "value.serializer");
    private static final String KAFKAS = "org.apache.kafka.common.serialization.";
    private static final List<String> UNCHANGING_SERIALIZERS = List.of(
            KAFKAS + "ByteArraySerializer",
            KAFKAS + "ByteBufferSerializer",
            KAFKAS + "BytesSerializer",
            KAFKAS + "StringSerializer");

    private UnusedSettings() {}

    /** For a command that sends nothing: every unknown key gets a warning. */
    public static void warn(Map<String, String> settings, ClientSettings given, Consumer<String> warnings) {
        unknownKeys(settings, given).forEach(key -> warnings.accept(hasNoEffect(key)));
    }

    /**
     * For a command that sends records. An unknown key is a usage error, unless it is another Kafka client's or is in
     * an application's file. A setting that asks for other bytes than those sent is one wherever it is.
     */
    public static void refuse(Map<String, String> settings, ClientSettings given, Consumer<String> warnings) {
        refuseEncodings(settings);
        for (String key : unknownKeys(settings, given)) {
            if (given.origin(key) != ClientSettings.Origin.CONFIG_FILE && !isOtherClients(key)) {
                throw new UsageException(hasNoEffect(key) + "; correct it or leave it out");
            }
            warnings.accept(hasNoEffect(key));
        }
    }

    private static boolean isOtherClients(String key) {
        return FOREIGN_TUNING.contains(key)
                || ConsumerConfig.configNames().contains(key)
                || AdminClientConfig.configNames().contains(key);
    }

    private static void refuseEncodings(Map<String, String> settings) {
        for (String key : SERIALIZERS) {
            String part = key.substring(0, key.indexOf('.'));
            String serializer = settings.get(key);
            if (serializer != null && !UNCHANGING_SERIALIZERS.contains(serializer.strip())) {
                throw new UsageException(
                        key + " cannot be used, since the input is text, not objects. For Avro, Protobuf or"
                                + " JSON Schema records give --schema-registry URL --" + part
                                + "-schema latest; to send the input as it is, -X " + key + "="
                                + UNCHANGING_SERIALIZERS.get(0));
            }
            for (String given : settings.keySet()) {
                if (given.startsWith(part + ".schema")) {
                    throw new UsageException(
                            part + ".schema is not a producer setting; give --" + part + "-schema instead");
                }
            }
        }
    }

    private static List<String> unknownKeys(Map<String, String> settings, ClientSettings given) {
        List<String> unknown = new ArrayList<>();
        if (!given.hasPlugIn()) {
            Set<String> known = ProducerConfig.configNames();
            for (String key : settings.keySet()) {
                if (!known.contains(key) && OPEN_PREFIXES.stream().noneMatch(key::startsWith)) {
                    unknown.add(key);
                }
            }
        }
        return unknown;
    }

    /** A stray line of a properties file can be half of a secret, so only what looks like a key is shown. */
    private static String hasNoEffect(String key) {
        String shown = FOREIGN_TUNING.contains(key) || key.matches("[A-Za-z]+(\\.[A-Za-z0-9]+)+|[A-Za-z]{1,5}")
                ? key
                : "one of the keys given";
        return shown + " is not a producer setting and has no effect";
    }
}
