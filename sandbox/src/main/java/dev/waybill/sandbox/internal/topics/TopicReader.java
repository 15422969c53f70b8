package dev.waybill.sandbox.internal.topics;

import static java.util.Comparator.comparingInt;

import dev.waybill.sandbox.internal.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads a topic from its start to its present end with Kafka's own consumer, outside any group. */
public final class TopicReader {
    /** How long the broker that we ask may lag behind the one that created a topic. */
    private static final Duration METADATA_LAG = Duration.ofSeconds(3);

    private static final AtomicInteger consumers = new AtomicInteger();

    private final String bootstrapServers;
    private final TopicAdmin admin;

    public TopicReader(String bootstrapServers, TopicAdmin admin) {
        this.bootstrapServers = bootstrapServers;
        this.admin = admin;
    }

    public List<ConsumerRecord<byte[], byte[]>> list(String topic, IsolationLevel isolation) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        forEach(topic, isolation, records::add);
        records.sort(comparingInt(ConsumerRecord::partition));
        return records;
    }

    public void forEach(String topic, IsolationLevel isolation, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        if (isolation == IsolationLevel.READ_COMMITTED) {
            admin.awaitDecidedTransactions();
        }
        try (KafkaConsumer<byte[], byte[]> consumer = consumer(isolation)) {
            List<TopicPartition> partitions = partitions(consumer, topic);
            consumer.assign(partitions);
            Map<TopicPartition, Long> unread = new HashMap<>(consumer.endOffsets(partitions));
            long lastProgress = System.nanoTime();
            while (anyLeft(consumer, unread)) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(50));
                records.forEach(action);
                if (!records.isEmpty()) {
                    lastProgress = System.nanoTime();
                } else if (System.nanoTime() - lastProgress > Waits.PATIENCE.toNanos()) {
                    throw new IllegalStateException("Reading stalled short of the offsets " + unread);
                }
            }
        }
    }

    private static boolean anyLeft(KafkaConsumer<?, ?> consumer, Map<TopicPartition, Long> unread) {
        unread.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
        return !unread.isEmpty();
    }

    private static List<TopicPartition> partitions(KafkaConsumer<?, ?> consumer, String topic) {
        List<TopicPartition> partitions = new ArrayList<>();
        boolean found = Waits.within(METADATA_LAG, () -> {
            consumer.partitionsFor(topic).forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
            return !partitions.isEmpty();
        });
        if (!found) {
            throw new UnknownTopicOrPartitionException("The sandbox has no topic " + topic);
        }
        return partitions;
    }

    private KafkaConsumer<byte[], byte[]> consumer(IsolationLevel isolation) {
        Map<String, Object> settings =
                ClientSettings.of(bootstrapServers, "sandbox-reader-" + consumers.incrementAndGet());
        settings.put(
                "isolation.level", isolation == IsolationLevel.READ_COMMITTED ? "read_committed" : "read_uncommitted");
        settings.put("auto.offset.reset", "earliest");
        settings.put("allow.auto.create.topics", false);
        settings.put("max.poll.records", 10_000);
        // Closing waits for the fetch that is out, and at the topic's end that one finds nothing.
        settings.put("fetch.max.wait.ms", 10);
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }
}
