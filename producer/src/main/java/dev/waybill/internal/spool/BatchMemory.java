package dev.waybill.internal.spool;

import dev.waybill.internal.support.BytePool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory of the batches that are on their way from the spool to Kafka. Each broker has an equal share, so a silent
 * one cannot keep the others from being fed. Thread-safe.
 */
public final class BatchMemory {
    private final long totalBytes;
    private final AtomicLong usedBytes = new AtomicLong();
    private final AtomicInteger shares = new AtomicInteger();
    private final BytePool pool;

    BatchMemory(long totalBytes) {
        this.totalBytes = totalBytes;
        this.pool = new BytePool(() -> totalBytes - usedBytes.get());
    }

    public long totalBytes() {
        return totalBytes;
    }

    public long usedBytes() {
        return usedBytes.get();
    }

    public Share newShare() {
        shares.incrementAndGet();
        return new Share();
    }

    /** Lets go of what is kept for reuse. */
    void trim() {
        pool.shrinkTo(0);
    }

    /** One broker's part. It may be overdrawn by one batch. */
    public final class Share {
        private final AtomicLong heldBytes = new AtomicLong();

        private Share() {}

        /** Leaves this share to the others. What it holds can still be given back. */
        public void close() {
            shares.decrementAndGet();
        }

        boolean hasRoom() {
            return heldBytes.get() <= totalBytes / Math.max(1, shares.get()) * 7 / 8;
        }

        byte[] take(int bytes) {
            byte[] array = pool.take(BytePool.roundUp(bytes));
            count(array.length);
            return array;
        }

        void give(byte[] array) {
            count(-array.length);
            pool.give(array);
        }

        private void count(long bytes) {
            heldBytes.addAndGet(bytes);
            usedBytes.addAndGet(bytes);
        }
    }
}
