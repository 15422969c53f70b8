package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.cluster.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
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
final class Bookmark {
    private final Connection connection;
    private final String group;
    private final TopicPartition partition;

    Bookmark(Connection connection, String group, String topic) {
        this.connection = connection;
        this.group = group;
        this.partition = new TopicPartition(topic, 0);
    }

    /** Reads the stable offset, so it waits for a transaction of an earlier run that is still being ended. */
    Optional<Position> read() {
        var spec = new ListConsumerGroupOffsetsSpec().topicPartitions(List.of(partition));
        var offsets = connection
                .admin()
                .listConsumerGroupOffsets(
                        Map.of(group, spec), new ListConsumerGroupOffsetsOptions().requireStable(true))
                .partitionsToOffsetAndMetadata(group)
                .toCompletionStage()
                .toCompletableFuture();
        try {
            return Optional.ofNullable(connection
                            .awaiting("the saved position", offsets::join)
                            .get(partition))
                    .map(offset -> Position.parse(offset.metadata(), group));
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
