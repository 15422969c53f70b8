package dev.waybill.internal.engine.produce;

import dev.waybill.internal.support.Nanos;

/**
 * The round trip to one broker: the part of a request's time that is not the broker's service.
 *
 * <p>It is no longer than the quickest reply or connection set-up. A JVM that is starting can take longer over a set-up
 * than the broker over a request, so that bound may hide all of the service. Requests then queue at the broker, and the
 * spacing of their replies gives the service away.
 */
final class RoundTripEstimate {
    /** Requests below this size all take about the same service. */
    private static final int SMALL_REQUEST_BYTES = 256 << 10;

    /** After a mere pause the replies come close together, so the closest of a few in a row counts. */
    private static final int QUEUED_REPLIES = 4;

    /** Congestion can look like a queue at the broker, so what was learnt from one is not kept for good. */
    private static final long KEPT_NS = 60_000 * Nanos.PER_MS;

    private long setupNs = Nanos.NEVER;
    private long quickestReplyNs = Nanos.NEVER;
    private int queuedReplies;
    private long closestSpacingNs = Nanos.NEVER;
    private long leastServiceNs;
    private long keptUntilNs;

    /** The estimate, or 0 before the first reply. */
    long nanos() {
        return quickestReplyNs == Nanos.NEVER ? 0 : Math.min(setupNs, Math.max(0, quickestReplyNs - leastServiceNs));
    }

    /** Takes a reply, with the time of the one before it on its connection and the time that connection took to set up. */
    void answered(long sentNs, long nowNs, long previousReplyNs, int requestBytes, long connectionSetupNs) {
        setupNs = Math.min(setupNs, connectionSetupNs);
        quickestReplyNs = Math.min(quickestReplyNs, nowNs - sentNs);
        if (nowNs >= keptUntilNs) {
            leastServiceNs = 0;
        }
        boolean queued = sentNs < previousReplyNs
                && requestBytes < SMALL_REQUEST_BYTES
                && nowNs - sentNs > quickestReplyNs + quickestReplyNs / 3;
        queuedReplies = queued ? queuedReplies + 1 : 0;
        closestSpacingNs = queued ? Math.min(closestSpacingNs, nowNs - previousReplyNs) : Nanos.NEVER;
        if (queuedReplies == QUEUED_REPLIES) {
            leastServiceNs = Math.max(leastServiceNs, closestSpacingNs);
            keptUntilNs = nowNs + KEPT_NS;
        }
    }
}
