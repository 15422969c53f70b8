package dev.waybill.internal.engine.produce;

import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;

/**
 * When batches that are not full leave on one connection, if {@code linger.ms} is left to us. On an idle producer they
 * leave at once. Otherwise they wait for the longest of three things:
 *
 * <ul>
 *   <li>a gap that follows what was sent in the last one, since each request and each batch in it costs the broker
 *       about the same whatever its size;
 *   <li>an even share of the round trip, since requests that leave in a burst fill the window, and later records then
 *       wait for all of it;
 *   <li>the broker, since a request that queues there has stopped gathering records for nothing.
 * </ul>
 */
final class AdaptiveLinger {
    private static final long SHORTEST_NS = 1_000_000;
    private static final long LONGEST_NS = 25 * Nanos.PER_MS;

    /** Above 70 MB/s, this makes each gap longer than the last until batches fill. */
    private static final long NS_PER_BYTE = 14;

    private static final long NS_PER_BATCH = 40_000;

    /**
     * Near 40,000 batches a second, producer and broker do little but start and end them. Only then, or at the rate of
     * bytes above, are gaps longer still, which takes hundreds of busy partitions.
     */
    private static final long OVERLOADED_NS_PER_BATCH = 25_000;

    /** With this much of a gap for each batch, larger ones save little more. */
    private static final long AMPLE_NS_PER_BATCH = 150_000;

    private static final long LONGEST_OVERLOADED_NS = 250 * Nanos.PER_MS;

    private static final long MEMORY_CHECK_NS = 5 * Nanos.PER_MS;

    /** A gap takes no more than this fraction of {@code delivery.timeout.ms}, which must cover the request too. */
    private static final int GAPS_PER_TIMEOUT = 10;

    private final int window;
    private final long allowedNs;
    private final ServiceTime serviceTime;
    private long bytes;
    private long batches;
    private long startNs;
    private long usualUntilNs;
    private long untilNs;

    AdaptiveLinger(Settings settings, ServiceTime serviceTime) {
        this.window = settings.connections().maxInFlight();
        this.allowedNs = settings.delivery().timeoutNs() / GAPS_PER_TIMEOUT;
        this.serviceTime = serviceTime;
    }

    /** Counts a request towards the next gap, by its size before compression. */
    void count(long requestBytes, int requestBatches) {
        bytes += requestBytes;
        batches += requestBatches;
    }

    /** The open batches have just been taken, on one of {@code connections} that share a broker's load. */
    void startGap(long nowNs, int connections) {
        long forBytesNs = connections * bytes * NS_PER_BYTE;
        long allBatches = connections * batches;
        long usualNs = Math.min(LONGEST_NS, forBytesNs + allBatches * NS_PER_BATCH);
        long ampleNs = Math.min(LONGEST_OVERLOADED_NS, allBatches * AMPLE_NS_PER_BATCH);
        long overloadedNs = Math.min(ampleNs, forBytesNs + allBatches * OVERLOADED_NS_PER_BATCH);
        startNs = nowNs;
        usualUntilNs = nowNs + Math.max(SHORTEST_NS, Math.min(allowedNs, usualNs));
        untilNs = Math.max(usualUntilNs, nowNs + Math.min(allowedNs, overloadedNs));
        bytes = 0;
        batches = 0;
    }

    /**
     * For senders that cannot wait, ends the part of a gap beyond the usual once half the memory is in use. The other half
     * takes the records that come while these are sent. Other senders are better off with batches that use all of it.
     *
     * @return when to look again, or {@link Nanos#NEVER}
     */
    long fitToMemory(long nowNs, MemoryBudget budget) {
        if (untilNs <= Math.max(nowNs, usualUntilNs) || !budget.hasSendersThatCannotWait()) {
            return Nanos.NEVER;
        } else if (nowNs < usualUntilNs) {
            return usualUntilNs;
        } else if (!budget.isHalfFull()) {
            return nowNs + MEMORY_CHECK_NS;
        }
        untilNs = nowNs;
        return Nanos.NEVER;
    }

    /** Nobody is sending fast enough for a wait to gather anything. */
    void relax() {
        untilNs = 0;
    }

    long dueNs(int inFlight, long roundTripNs) {
        if (inFlight == 0) {
            return untilNs;
        }
        // A lone request in flight is no burst, and a light load should not pay for one.
        long shareNs = inFlight == 1 ? 0 : (roundTripNs + serviceTime.averageNs()) / window;
        return Math.max(Math.max(untilNs, serviceTime.freeNs()), startNs + Math.max(SHORTEST_NS, shareNs));
    }
}
