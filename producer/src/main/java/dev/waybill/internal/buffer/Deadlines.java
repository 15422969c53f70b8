package dev.waybill.internal.buffer;

import org.jspecify.annotations.Nullable;

/**
 * Lets the records of a batch share one deadline without any expiring late, before nine tenths of its time, or ahead of
 * one that its own thread sent before it.
 *
 * <p>A batch's timeout runs from its start, which is a multiple of a step and no later than any of its records entered
 * {@code send}. Threads reach a partition in another order than they read the clock, so a start is placed at least a step
 * early, and the starts in a partition seldom need to go backwards. When one must, its batch takes only records from that
 * one step. No earlier record of their threads can then be in a batch that starts later.
 */
record Deadlines(long timeoutNs) {
    /**
     * The records that one batch may take, by when they entered {@code send}, and when they expire.
     *
     * @param newestStartNs the latest start of any batch of the partition so far
     */
    record Window(long firstEntryNs, long lastEntryNs, long deadlineNs, long newestStartNs) {
        boolean takes(long entryNs) {
            return entryNs >= firstEntryNs && entryNs <= lastEntryNs;
        }
    }

    /** A record that is no more than this much older than a partition's newest can follow it into a batch. */
    long stepNs() {
        return Math.max(1, timeoutNs / 50);
    }

    /** The window of a batch that is opened for this record. */
    Window open(long entryNs, @Nullable Window previous) {
        long stepNs = stepNs();
        long latestNs = entryNs - Math.floorMod(entryNs, stepNs);
        long newestNs = Math.max(latestNs - stepNs, previous == null ? Long.MIN_VALUE : previous.newestStartNs());
        long startNs = Math.min(newestNs, latestNs);
        long lengthNs = startNs < newestNs ? stepNs - 1 : 4 * stepNs;
        return new Window(startNs, startNs + lengthNs, startNs + timeoutNs, newestNs);
    }
}
