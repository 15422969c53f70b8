package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.Stalls;
import dev.waybill.internal.support.Nanos;

/** Notices when one partition stops moving, and tells health, the memory budget and the sticky partitioner. */
final class StallDetector {
    private final EngineContext context;
    private final Stalls stalls;
    private final PartitionBuffer partitionBuffer;
    private long progressNs;
    private boolean stalled;

    StallDetector(EngineContext context, PartitionBuffer partitionBuffer) {
        this.context = context;
        this.stalls = context.stalls();
        this.partitionBuffer = partitionBuffer;
    }

    /** An empty partition has a batch. Returns when to {@link #check}. */
    long begin(ProducerBatch first) {
        progressNs = dueNs(first);
        return progressNs + thresholdNs();
    }

    /** Returns when to check again. */
    long check(ProducerBatch oldest, String waitingFor) {
        long sinceNs = stalled ? progressNs : Math.max(progressNs, dueNs(oldest));
        if (context.now() < sinceNs + thresholdNs()) {
            return sinceNs + thresholdNs();
        }
        stalled = true;
        progressNs = sinceNs;
        stalls.put(partitionBuffer.partition(), sinceNs, waitingFor);
        partitionBuffer.setStalledSince(sinceNs);
        context.shared().budget.setStalled(partitionBuffer.account(), true);
        return context.now() + Stalls.THRESHOLD_NS;
    }

    boolean isStalled() {
        return stalled;
    }

    void progress() {
        progressNs = context.now();
        if (stalled) {
            stalled = false;
            stalls.remove(partitionBuffer.partition());
            partitionBuffer.setStalledSince(Nanos.NEVER);
            context.shared().budget.setStalled(partitionBuffer.account(), false);
        }
    }

    /** Lingering is no stall. */
    private long dueNs(ProducerBatch batch) {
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
