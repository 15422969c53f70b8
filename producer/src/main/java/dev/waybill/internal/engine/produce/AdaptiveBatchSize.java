package dev.waybill.internal.engine.produce;

import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;

/**
 * How large the batches for one broker need to be, if {@code batch.size} is left to us. A request carries one batch of a
 * partition and only five can be in flight, so the time that even an empty request would take sets the size that a busy
 * partition needs. Larger batches than that cost memory and cache for nothing.
 */
final class AdaptiveBatchSize {
    private static final int SMALLEST_BYTES = 256 << 10;

    /** The size doubles for each of these in the time of an empty request. */
    private static final long STEP_NS = 2 * Nanos.PER_MS;

    private static final int MOST_STEPS = 2;

    /** About what a broker takes to read and append. */
    private static final long NS_PER_BYTE = 3;

    private static final int SMOOTHING = 8;

    private final boolean applies;
    private long emptyRequestNs = Nanos.NEVER;

    AdaptiveBatchSize(Settings.Batching batching) {
        // A codec does better and faster on large batches, whatever the link.
        this.applies = batching.batchBytes() == Settings.AUTOMATIC
                && batching.compression().equals("none");
    }

    /** Takes the time of a request, less any wait behind others. */
    void answered(long tookNs, int requestBytes) {
        long fixedNs = Math.max(0, tookNs - NS_PER_BYTE * requestBytes);
        if (fixedNs < emptyRequestNs) {
            emptyRequestNs = fixedNs;
        } else if (requestBytes <= 2 * SMALLEST_BYTES) {
            // The time of a large request says more about the broker's load than about the link.
            emptyRequestNs += (fixedNs - emptyRequestNs) / SMOOTHING;
        }
    }

    /** The size that is worth reaching. The topic and the settings may allow less. */
    int bytes() {
        if (!applies) {
            return Integer.MAX_VALUE;
        }
        return SMALLEST_BYTES << (emptyRequestNs == Nanos.NEVER ? 0 : Math.min(MOST_STEPS, emptyRequestNs / STEP_NS));
    }
}
