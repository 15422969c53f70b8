package dev.waybill.internal.engine.produce;

import dev.waybill.internal.support.Nanos;

/**
 * Splits the time that one connection's requests take into the round trip, which they can share, and the broker's
 * service, which they cannot: it serves one at a time, the wait for replicas included.
 */
final class ServiceTime {
    /** Each reply moves an average by this fraction of the difference. */
    private static final int SMOOTHING = 4;

    /** A reply counts for at most this much more than twice the average, so that one stall is soon forgotten. */
    private static final long LARGEST_RISE_NS = 50 * Nanos.PER_MS;

    private long serviceNs;
    private long lastSentNs;
    private long lastReplyNs;
    private long freeNs;

    void sent(long nowNs) {
        lastSentNs = nowNs;
        freeNs = Math.max(freeNs, nowNs) + serviceNs;
    }

    /** Takes a reply, after which {@code inFlight} requests are left, and returns how long its service took. */
    long answered(long sentNs, long nowNs, long roundTripNs, int inFlight) {
        long tookNs = Math.max(0, nowNs - Math.max(lastReplyNs, sentNs + roundTripNs));
        serviceNs += (Math.min(tookNs, 2 * serviceNs + LARGEST_RISE_NS) - serviceNs) / SMOOTHING;
        lastReplyNs = nowNs;
        freeNs = inFlight == 0 ? 0 : Math.max(nowNs - roundTripNs + inFlight * serviceNs, lastSentNs + serviceNs);
        return tookNs;
    }

    long lastReplyNs() {
        return lastReplyNs;
    }

    /** How long the broker has lately needed for a request. */
    long averageNs() {
        return serviceNs;
    }

    /**
     * A request that is sent before this time may have to wait at the broker for those ahead of it. It errs on the late
     * side, since a reply ends the wait anyway, while a request that is early delays all its records.
     */
    long freeNs() {
        return freeNs + serviceNs / 3;
    }
}
