package dev.waybill.delivery;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A snapshot of what a producer holds and what holds it up.
 *
 * @param bufferedRecords records accepted and still without a verdict
 * @param bufferedBytes the part of {@code buffer.memory} in use
 * @param stalls everything that has waited for half a second or more without progress
 * @param spool what is on disk; empty without {@code waybill.spool.dir}
 */
public record Health(long bufferedRecords, long bufferedBytes, List<Stall> stalls, Optional<SpoolStatus> spool) {
    /** The health of a producer without a spool. */
    public Health(long bufferedRecords, long bufferedBytes, List<Stall> stalls) {
        this(bufferedRecords, bufferedBytes, stalls, Optional.empty());
    }
    /** Copies the list, so that the snapshot cannot change. */
    public Health {
        stalls = List.copyOf(stalls);
    }

    /**
     * A partition, or a topic whose partitions are not known yet, that is not making progress.
     *
     * @param topic the topic's name; empty if no record waits and it is the cluster that does not answer, or if it is the spool that takes no records
     * @param partition the partition, -1 for a wait on the topic's metadata, or -2 for the spool
     * @param waited the time since the last progress
     * @param reason what it waits for, in words for a person; the wording may change between releases
     */
    public record Stall(String topic, int partition, Duration waited, String reason) {}
}
