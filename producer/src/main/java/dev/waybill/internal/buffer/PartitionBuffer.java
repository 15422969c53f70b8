package dev.waybill.internal.buffer;

import dev.waybill.internal.memory.MemoryAccount;
import dev.waybill.internal.support.BytePool;
import dev.waybill.internal.support.Nanos;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The senders' end of one partition: its newest batch, which senders replace, and what the engine tells them. */
public final class PartitionBuffer {
    private static final AtomicReferenceFieldUpdater<PartitionBuffer, ProducerBatch> NEWEST =
            AtomicReferenceFieldUpdater.newUpdater(PartitionBuffer.class, ProducerBatch.class, "newest");

    /** What the engine says of one broker to the senders of all its partitions. */
    public static final class Leader {
        private volatile boolean lingering;

        /**
         * Says whether the engine will have a turn before a new batch could leave, so that nobody need wake it for one.
         * Returns true if that has just ended: the engine must then look at the mailbox once more before it sleeps.
         */
        public boolean setLingering(boolean now) {
            boolean was = lingering;
            lingering = now;
            return was && !now;
        }
    }

    private final TopicPartition partition;
    private final MemoryAccount account = new MemoryAccount();

    // Written by senders.
    private volatile @Nullable ProducerBatch newest;

    // Written by the engine.
    private volatile int batchLimit;
    private volatile @Nullable Leader leader;
    private volatile int queuedBatches;
    private volatile long stalledSinceNs = Nanos.NEVER;

    // Known to the engine alone.
    private int allowedBatchBytes;
    private int usefulBatchBytes = Integer.MAX_VALUE;

    PartitionBuffer(TopicPartition partition, int batchLimit) {
        this.partition = partition;
        setBatchLimit(batchLimit);
    }

    public TopicPartition partition() {
        return partition;
    }

    public MemoryAccount account() {
        return account;
    }

    /** The batch that was opened last, sealed or not. */
    @Nullable
    ProducerBatch newest() {
        return newest;
    }

    boolean replaceNewest(@Nullable ProducerBatch expected, ProducerBatch batch) {
        return NEWEST.compareAndSet(this, expected, batch);
    }

    boolean hasOpenBatch() {
        ProducerBatch batch = newest;
        return batch != null && !batch.isClosed();
    }

    long appendedBytes() {
        ProducerBatch batch = newest;
        return batch == null ? 0 : batch.bytesSoFar();
    }

    /** The size, uncompressed, beyond which a batch takes no further record. */
    public int batchLimit() {
        return batchLimit;
    }

    /** Sets the size that the topic and the settings allow. */
    public void setBatchLimit(int bytes) {
        allowedBatchBytes = bytes;
        batchLimit = BytePool.fit(Math.min(allowedBatchBytes, usefulBatchBytes));
    }

    boolean isLeaderLingering() {
        Leader known = leader;
        return known != null && known.lingering;
    }

    /** Says where the batches go, and what size is worth reaching on the way there. */
    public void setLeader(Leader current, int usefulBytes) {
        if (leader != current) {
            leader = current;
        }
        if (usefulBatchBytes != usefulBytes) {
            usefulBatchBytes = usefulBytes;
            setBatchLimit(allowedBatchBytes);
        }
    }

    int queuedBatches() {
        return queuedBatches;
    }

    /** Tells the sticky partitioner how many batches await a verdict. */
    public void setQueuedBatches(int batches) {
        queuedBatches = batches;
    }

    long stalledSinceNs() {
        return stalledSinceNs;
    }

    /** Tells the sticky partitioner since when the batches have not moved, or {@link Nanos#NEVER}. */
    public void setStalledSince(long sinceNs) {
        stalledSinceNs = sinceNs;
    }
}
