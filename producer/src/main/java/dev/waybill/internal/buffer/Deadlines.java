package dev.waybill.internal.buffer;

/**
 * Lets the records of a batch share one deadline without any expiring late, or before nine tenths of its time.
 *
 * <p>A batch has a start time, and takes records that entered {@code send} from a little before it to somewhat after.
 * The allowance before exists because threads reach a partition buffer in another order than they read the clock. With
 * it, the start times in a partition never need to go backwards, so batches expire in order.
 */
record Deadlines(long timeoutNs) {
    private long allowanceNs() {
        return timeoutNs / 50;
    }

    long firstEntryNs(long startNs) {
        return startNs - allowanceNs();
    }

    long lastEntryNs(long startNs) {
        return startNs + timeoutNs / 20;
    }

    /** The latest start time of a batch that can take this record. */
    long latestStartNs(long entryNs) {
        return entryNs + allowanceNs();
    }

    long deadlineNs(long startNs) {
        return firstEntryNs(startNs) + timeoutNs;
    }
}
