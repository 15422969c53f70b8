package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.Batch;
import dev.waybill.internal.buffer.Lane;
import dev.waybill.internal.engine.connection.Context;

/** Notices when one partition stops moving, and tells health, the memory budget and the sticky partitioner. */
final class StallWatch {
    private final Context context;
    private final Stalls stalls;
    private final Lane lane;
    private long progressNs;
    private boolean stalled;

    StallWatch(Context context, Stalls stalls, Lane lane) {
        this.context = context;
        this.stalls = stalls;
        this.lane = lane;
    }

    /** An empty partition has a batch. Returns when to {@link #check}. */
    long begin(Batch first) {
        progressNs = dueNs(first);
        return progressNs + thresholdNs();
    }

    /** Returns when to check again. */
    long check(Batch oldest, String waitingFor) {
        long sinceNs = stalled ? progressNs : Math.max(progressNs, dueNs(oldest));
        if (context.now() < sinceNs + thresholdNs()) {
            return sinceNs + thresholdNs();
        }
        stalled = true;
        progressNs = sinceNs;
        stalls.put(lane.partition(), sinceNs, waitingFor);
        lane.setStalledSince(sinceNs);
        return context.now() + Stalls.THRESHOLD_NS;
    }

    boolean isStalled() {
        return stalled;
    }

    void progress() {
        progressNs = context.now();
        if (stalled) {
            stalled = false;
            stalls.remove(lane.partition());
            lane.setMoving();
        }
    }

    /** Lingering is no stall. */
    private long dueNs(Batch batch) {
        return batch.openedNs()
                + (batch.isSealed()
                        ? 0
                        : Math.max(0, context.settings().batching().lingerNs()));
    }

    private long thresholdNs() {
        long availabilityNs = context.settings().partitioning().availabilityTimeoutNs();
        return availabilityNs > 0 ? Math.min(availabilityNs, Stalls.THRESHOLD_NS) : Stalls.THRESHOLD_NS;
    }
}
