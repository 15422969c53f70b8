package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.cluster.Connection;
import dev.waybill.cli.produce.input.Stop;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Where a {@link Position} is kept: as the metadata of a consumer group's offset, since that is the one thing besides
 * records that a Kafka transaction can write.
 */
final class CheckpointStore {
    private static final long PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long TIMEOUT_NS = TimeUnit.MINUTES.toNanos(1);

    private final Connection connection;
    private final String group;
    private final TopicPartition partition;

    CheckpointStore(Connection connection, String group, String topic) {
        this.connection = connection;
        this.group = group;
        this.partition = new TopicPartition(topic, 0);
    }

    /** Waits for a transaction of an earlier run that is still being ended. Empty means that none was ever saved. */
    Optional<Position> read(Stop stop) {
        long deadlineNs = System.nanoTime() + TIMEOUT_NS;
        do {
            // The admin client gives null for "no offset", and leaves the partition out if the broker would not say.
            Map<TopicPartition, OffsetAndMetadata> offsets = stableOffsets();
            if (offsets.containsKey(partition)) {
                return Optional.ofNullable(offsets.get(partition))
                        .map(offset -> Position.parse(offset.metadata(), group));
            }
        } while (System.nanoTime() - deadlineNs < 0 && !stop.await(PAUSE_NS));
        throw new KafkaException("cannot read the saved position: a transaction on group " + group
                + " is still open, or the broker withholds it. Try again");
    }

    private Map<TopicPartition, OffsetAndMetadata> stableOffsets() {
        var spec = new ListConsumerGroupOffsetsSpec().topicPartitions(List.of(partition));
        var offsets = connection
                .admin()
                .listConsumerGroupOffsets(
                        Map.of(group, spec), new ListConsumerGroupOffsetsOptions().requireStable(true))
                .partitionsToOffsetAndMetadata(group)
                .toCompletionStage()
                .toCompletableFuture();
        try {
            return connection.awaiting("the saved position", offsets::join);
        } catch (CompletionException e) {
            throw new KafkaException("cannot read the saved position", e.getCause());
        }
    }

    /** Adds the position to the open transaction. */
    @SuppressWarnings("removal") // The only other source of group metadata is a consumer, and a load has none.
    void write(Position position) {
        connection
                .producer()
                .sendOffsetsToTransaction(
                        Map.of(partition, new OffsetAndMetadata(0, position.text())), new ConsumerGroupMetadata(group));
    }
}
