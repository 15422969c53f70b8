package dev.waybill.internal.spool.format;

import org.apache.kafka.common.Uuid;

/**
 * An offset that a partition's log had reached before any of its numbered batches was sent, from which to look for them.
 *
 * @param topicId the topic that the offset belongs to; zero if the brokers give none
 */
public record LogPosition(Uuid topicId, long offset) {
    public static final LogPosition START = new LogPosition(Uuid.ZERO_UUID, 0);
}
