package dev.waybill.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.sandbox.Sandbox;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One cluster for all tests, because it takes seconds to start. It ends when this JVM does. */
final class SharedKafka {
    static final Sandbox KAFKA = Sandbox.builder().brokers(3).proxied().start();

    private SharedKafka() {}

    /** Creates a topic of one partition that survives the loss of a broker. */
    static String durableTopic(String name) {
        KAFKA.createTopic(name, 1, 3, Map.of("min.insync.replicas", "2"));
        return name;
    }

    static List<String> values(List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream().map(record -> new String(record.value(), UTF_8)).toList();
    }
}
