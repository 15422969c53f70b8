package dev.waybill.internal.buffer;

import org.jspecify.annotations.Nullable;

/**
 * Lets the records of a batch share one deadline without any expiring late, or before nine tenths of its time.
 *
 * <p>A batch has a start time, and takes records that entered {@code send} from a little before it to somewhat after.
 * The allowance before exists because threads reach a partition in another order than they read the clock. With it, the
 * start times in a partition seldom need to go backwards, so batches expire in order.
 */
record Deadlines(long timeoutNs) {
    /**
     * The records that one batch may take, by when they entered {@code send}, and when they expire.
     *
     * @param newestStartNs the latest start of any batch of the partition so far
     * @param overdue whether its record was held up for so long that it must expire before earlier batches do. It goes
     *     alone, so that no record is reported ahead of one that its own thread sent before it
     */
    record Window(long firstEntryNs, long lastEntryNs, long deadlineNs, long newestStartNs, boolean overdue) {
        boolean takes(long entryNs) {
            return entryNs >= firstEntryNs && entryNs <= lastEntryNs;
        }
    }

    /** How much older than a partition's newest record another can be, and still share a batch. */
    long allowanceNs() {
        return timeoutNs / 50;
    }

    /** The window of a batch that is opened for this record. */
    Window open(long entryNs, @Nullable Window previous) {
        long allowanceNs = allowanceNs();
        long newestNs = previous == null ? entryNs : Math.max(entryNs, previous.newestStartNs());
        long startNs = Math.min(newestNs, entryNs + allowanceNs);
        long firstEntryNs = startNs - allowanceNs;
        return new Window(
                firstEntryNs, startNs + timeoutNs / 20, firstEntryNs + timeoutNs, newestNs, startNs < newestNs);
    }
}
