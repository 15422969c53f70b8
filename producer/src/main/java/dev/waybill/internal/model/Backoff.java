package dev.waybill.internal.model;

import java.util.Random;

/** A wait that doubles with each failure up to a maximum, varied by a fifth so that clients do not move in step. */
public record Backoff(long firstNs, long maxNs) {
    private static final double JITTER = 0.2;

    /** The wait after {@code earlierFailures} failures in a row before this one. */
    public long afterNs(int earlierFailures, Random random) {
        if (maxNs <= firstNs) {
            return maxNs;
        }
        double doubled = Math.min((double) maxNs, (double) firstNs * Math.pow(2, Math.min(earlierFailures, 62)));
        return (long) Math.min((double) maxNs, doubled * (1 - JITTER + 2 * JITTER * random.nextDouble()));
    }
}
