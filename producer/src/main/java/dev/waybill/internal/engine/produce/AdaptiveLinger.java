package dev.waybill.internal.engine.produce;

import dev.waybill.internal.support.Nanos;

/**
 * When batches that are not full leave for one broker, if {@code linger.ms} is left to us. On an idle producer they
 * leave at once. Under load, they are taken at gaps that follow what was sent in the last one, since each request and
 * each batch in it costs the broker about the same whatever its size.
 */
final class AdaptiveLinger {
    /** The longest that a batch waits for the answer to an earlier request, or for others to be compressed. */
    static final long MAX_WAIT_NS = 5 * Nanos.PER_MS;

    private static final long SHORTEST_NS = 1_000_000;
    private static final long LONGEST_NS = 25 * Nanos.PER_MS;

    /** Above 70 MB/s, this makes each gap longer than the last until batches fill. */
    private static final long NS_PER_BYTE = 14;

    private static final long NS_PER_BATCH = 40_000;

    private long earnedNs;
    private long startNs = -MAX_WAIT_NS;
    private long untilNs;

    /** Counts a request towards the next gap, by its size before compression. */
    void count(long bytes, int batches) {
        earnedNs += bytes * NS_PER_BYTE + batches * NS_PER_BATCH;
    }

    /** The open batches have just been taken. */
    void startGap(long nowNs) {
        startNs = nowNs;
        untilNs = nowNs + Math.max(SHORTEST_NS, Math.min(LONGEST_NS, earnedNs));
        earnedNs = 0;
    }

    /** Nobody is sending fast enough for a wait to gather anything. */
    void relax() {
        untilNs = 0;
    }

    /** Each unanswered request lengthens the gap: a broker that is behind gains nothing from more, smaller batches. */
    long dueNs(int inFlight) {
        return inFlight == 0 ? untilNs : startNs + Math.max(MAX_WAIT_NS, (untilNs - startNs) * inFlight);
    }
}
