package dev.waybill.internal.engine.produce;

import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;

/**
 * How large the batches for one broker need to be, if {@code batch.size} is left to us. A request carries one batch of a
 * partition and only five can be in flight, so the time that even an empty request would take sets the size that a busy
 * partition needs. Larger batches than that cost memory and cache for nothing. Nor may they be so large that
 * {@code buffer.memory} cannot hold those of every busy partition: they would leave half empty, while senders wait for room.
 */
final class AdaptiveBatchSize {
    private static final int SMALLEST_BYTES = 256 << 10;

    /** The size doubles for each of these in the time of an empty request. */
    private static final long STEP_NS = 2 * Nanos.PER_MS;

    private static final int MOST_STEPS = 2;

    /** About what a broker takes to read and append. */
    private static final long NS_PER_BYTE = 3;

    /** Slow, because a busy machine delays replies too, and each change of size leaves the pooled arrays unused. */
    private static final int SMOOTHING = 64;

    /** Of a partition's batches, one is being filled and one served. Others are on their way only if there is a round trip. */
    private static final int FEWEST_HELD = 2;

    private static final int MOST_HELD = 6;

    private final long memoryBytes;
    private final boolean applies;
    private long emptyRequestNs = Nanos.NEVER;

    AdaptiveBatchSize(Settings.Batching batching) {
        // The rest is the reserve and the records' bookkeeping.
        this.memoryBytes = batching.memoryBytes() / 3 * 2;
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
    int bytes(int activePartitions, long roundTripNs) {
        if (!applies) {
            return Integer.MAX_VALUE;
        } else if (emptyRequestNs == Nanos.NEVER) {
            return SMALLEST_BYTES;
        }
        int forLink = SMALLEST_BYTES << Math.min(MOST_STEPS, emptyRequestNs / STEP_NS);
        long held = Math.min(MOST_HELD, FEWEST_HELD + roundTripNs / Math.max(STEP_NS, emptyRequestNs - roundTripNs));
        long share = Long.highestOneBit(memoryBytes / (held * Math.max(1, activePartitions)));
        return (int) Math.max(SMALLEST_BYTES, Math.min(forLink, share));
    }
}
