package dev.waybill.internal.spool.format;

import org.apache.kafka.common.TopicPartition;

/**
 * Names a queue of records in the spool: a partition's, or one of the two that each topic has besides. In those two, a
 * record's offset delta holds its partition, or -1.
 */
public record QueueId(String topic, int partition) {
    /** Records that were accepted before their topic's partitions were known. */
    public static final int UNPARTITIONED = -1;

    /** Records that Kafka has refused for good. */
    public static final int SET_ASIDE = -2;

    public QueueId sibling(int otherPartition) {
        return new QueueId(topic, otherPartition);
    }

    public TopicPartition topicPartition() {
        return new TopicPartition(topic, partition);
    }

    @Override
    public String toString() {
        return partition < 0 ? "topic " + topic : topic + "-" + partition;
    }
}
