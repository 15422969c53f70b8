package dev.waybill.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.sandbox.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A topic for each test, so that tests can share a cluster. */
public final class Topics {
    private static final AtomicInteger counter = new AtomicInteger(1000);

    private Topics() {}

    /** A name that nothing else in this run has, fit for a topic, a client id, a group or a transactional id. */
    public static String uniqueName(String prefix) {
        return prefix + "-" + counter.incrementAndGet();
    }

    /** Creates a topic with a replica on every broker, and returns its name. */
    public static String create(Sandbox kafka, int partitions) {
        return create(kafka, partitions, Map.of());
    }

    /** Creates a topic with a replica on every broker and these settings, and returns its name. */
    public static String create(Sandbox kafka, int partitions, Map<String, String> configs) {
        String name = uniqueName("topic");
        kafka.createTopic(name, partitions, kafka.brokers().size(), configs);
        return name;
    }

    /** The records' values as text, with null for a tombstone. */
    public static List<String> values(List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream()
                .map(record -> record.value() == null ? null : new String(record.value(), UTF_8))
                .toList();
    }
}
