package dev.waybill.internal.spool.format;

import dev.waybill.internal.wire.batch.ProducerId;

/**
 * A batch that may have been sent: enough to build the same one again, and to know it in the partition's log.
 *
 * @param first the index of its first record in the partition's queue; the others follow without a gap
 * @param expiryFromMs the earliest time from which a broker may count towards forgetting the producer after this batch
 */
public record NumberedBatch(long first, int count, ProducerId producer, int sequence, long expiryFromMs) {
    public long end() {
        return first + count;
    }

    /** The sequence after this batch. The one after the largest int is 0. */
    public int nextSequence() {
        return (sequence + count) & Integer.MAX_VALUE;
    }
}
