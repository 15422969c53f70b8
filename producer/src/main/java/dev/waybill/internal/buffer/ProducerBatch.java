package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.BatchResult;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Records of one partition that share a deadline. Senders fill it under the partition buffer's lock until it is sealed;
 * after that only the engine touches it. Its bytes are freed with the verdict, its bookkeeping only after the
 * callbacks, so that slow callbacks end in back-pressure.
 */
public final class ProducerBatch implements BatchResult.Source {
    /** The entry for a record with a callback, in arrays that may be half empty. */
    public static final int CALLBACK_BYTES = 56;

    /** The same for sendAsync, whose future and callback are ours and live until that has run. */
    public static final int ASYNC_BYTES = CALLBACK_BYTES + 48;

    /** A writer's entry for a record, in an array that may be half empty. */
    public static final int WRITER_BYTES = 24;

    /** The objects that stand for a batch here and in the engine. */
    static final int OWN_BYTES = 384;

    private final PartitionBuffer partitionBuffer;
    private final RecordAccumulator accumulator;
    private final BatchBuffer batchBuffer;
    private final RecordBatchBuilder builder;
    private final BatchResult batchResult;
    private final long openedNs;
    private final long startNs;
    private final long lastEntryNs;
    private final long firstEntryNs;
    private long bookkeepingBytes;
    private int credit;
    private volatile boolean sealed;

    /** Opens a batch. The caller has taken {@code capacity + OWN_BYTES} and its first record's bookkeeping. */
    ProducerBatch(
            PartitionBuffer partitionBuffer,
            RecordAccumulator accumulator,
            int capacity,
            int bookkeeping,
            long entryNs,
            long startNs) {
        this.partitionBuffer = partitionBuffer;
        this.accumulator = accumulator;
        this.batchBuffer = new BatchBuffer(accumulator.budget(), partitionBuffer.account, capacity);
        this.builder = batchBuffer.builder();
        this.batchResult = new BatchResult(
                partitionBuffer.partition(),
                accumulator.incomplete(),
                accumulator.budget().pool(),
                this);
        this.openedNs = entryNs;
        this.startNs = startNs;
        this.firstEntryNs = accumulator.deadlines().firstEntryNs(startNs);
        this.lastEntryNs = accumulator.deadlines().lastEntryNs(startNs);
        this.bookkeepingBytes = (long) OWN_BYTES + bookkeeping;
    }

    public PartitionBuffer partitionBuffer() {
        return partitionBuffer;
    }

    public BatchBuffer batchBuffer() {
        return batchBuffer;
    }

    public RecordBatchBuilder builder() {
        return builder;
    }

    public BatchResult batchResult() {
        return batchResult;
    }

    /** When its first record entered {@code send}. */
    public long openedNs() {
        return openedNs;
    }

    public long deadlineNs() {
        return accumulator.deadlines().deadlineNs(startNs);
    }

    public boolean isSealed() {
        return sealed;
    }

    /** Keeps a copy of records that are about to fail, if a writer's listener will want to see them. */
    public void keepFailed(int @Nullable [] indexes, BatchBuffer failed) {
        if (batchResult.reportsContent()) {
            RecordBatchBuilder content = failed.copy();
            accumulator.budget().takeAnyway(partitionBuffer.account, content.size());
            bookkeepingBytes += content.size();
            batchResult.keep(indexes, content);
        }
    }

    /** Whether a record that entered {@code send} at this time may share the batch's deadline. */
    boolean isContemporary(long entryNs) {
        return entryNs >= firstEntryNs && entryNs <= lastEntryNs;
    }

    /** Claims room for a record out of the memory that the batch already has, if that is enough. */
    boolean claim(int recordBytes, int bookkeeping) {
        if (recordBytes > builder.capacity() - builder.size() || bookkeeping > credit) {
            return false;
        }
        credit -= bookkeeping;
        return true;
    }

    /** Grows so that a record fits, if the budget allows it or {@code anyway} is set, and claims the room. */
    boolean growAndClaim(int recordBytes, int bookkeeping, int limit, boolean anyway) {
        MemoryBudget budget = accumulator.budget();
        int capacity = builder.capacity();
        int grown = capacityWith(recordBytes, limit, anyway);
        int moreCredit = moreCreditFor(bookkeeping, grown);
        long extra = (long) grown - capacity + moreCredit;
        if (anyway) {
            budget.takeAnyway(partitionBuffer.account, extra);
        } else if (extra > 0 && !budget.tryTake(partitionBuffer.account, extra)) {
            return false;
        }
        if (grown > capacity) {
            batchBuffer.resize(grown);
        }
        bookkeepingBytes += moreCredit;
        credit += moreCredit;
        return claim(recordBytes, bookkeeping);
    }

    /** The memory that {@link #growAndClaim} would take. */
    long growthFor(int recordBytes, int bookkeeping, int limit) {
        int grown = capacityWith(recordBytes, limit, false);
        return (long) grown - builder.capacity() + moreCreditFor(bookkeeping, grown);
    }

    /** What an open batch has taken from the budget. */
    long heldBytes() {
        return builder.capacity() + bookkeepingBytes;
    }

    private int capacityWith(int recordBytes, int limit, boolean anyway) {
        int capacity = builder.capacity();
        int needed = builder.size() + recordBytes;
        return needed <= capacity
                ? capacity
                : accumulator.budget().capacityFor(Math.max(needed, Math.min(limit, 2 * capacity)), anyway);
    }

    private int moreCreditFor(int bookkeeping, int capacity) {
        return bookkeeping <= credit ? 0 : Math.max(2 * bookkeeping, capacity / 8);
    }

    void markSealed() {
        sealed = true;
    }

    @Override
    public void seal() {
        if (!sealed) {
            partitionBuffer.seal(this);
        }
    }

    @Override
    public void endLinger() {
        if (!sealed) {
            partitionBuffer.sendOff(this);
        }
    }

    @Override
    public void hurry() {
        if (!sealed) {
            accumulator.mailbox().hurry();
        }
    }

    @Override
    public void finished() {
        accumulator.budget().give(partitionBuffer.account, bookkeepingBytes);
    }
}
