package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.BatchResult;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Records of one partition that share a deadline. Senders fill it, each while it holds the {@link AppendLock}, until it
 * is sealed; after that only the engine touches it. Its bytes are freed with the verdict, its bookkeeping only after the
 * callbacks, so that slow callbacks end in back-pressure.
 */
public final class ProducerBatch extends AppendLock implements BatchResult.Source {
    /** The objects that stand for a batch here and in the engine. */
    static final int OWN_BYTES = 384;

    private final RecordBatchBuilder builder;
    private final BatchResult result;
    private final Deadlines.Window window;

    /** The size up to which it takes records before a sender must go to the budget again. */
    private int usableBytes;

    /** The size at which it is full. */
    private int limitBytes;

    private int bookkeepingCredit;
    private long bookkeepingBytes = OWN_BYTES;

    /** What the sender that holds the lock must do once it has let go. */
    @Nullable
    Runnable afterAppend;

    private final PartitionBuffer partitionBuffer;
    private final BatchBuffer batchBuffer;
    private final MemoryBudget budget;
    private final Mailbox mailbox;
    private final long openedNs;
    private final long bytesBefore;

    /** The batch that this one followed, until the engine has both. */
    private @Nullable ProducerBatch previous;

    private boolean queued;
    private boolean hurried;

    /** Opens a batch, locked. The caller has taken {@code capacity + OWN_BYTES} from the budget. */
    ProducerBatch(
            PartitionBuffer partitionBuffer,
            @Nullable ProducerBatch previous,
            int capacity,
            long entryNs,
            Deadlines.Window window,
            MemoryBudget budget,
            IncompleteBatches incomplete,
            Mailbox mailbox) {
        this.batchBuffer = new BatchBuffer(budget, partitionBuffer.account(), capacity);
        this.builder = batchBuffer.builder();
        this.result = new BatchResult(partitionBuffer.partition(), incomplete, budget.pool(), this);
        this.window = window;
        this.partitionBuffer = partitionBuffer;
        this.previous = previous;
        this.budget = budget;
        this.mailbox = mailbox;
        this.openedNs = entryNs;
        this.bytesBefore = previous == null ? 0 : previous.bytesSoFar();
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
        return result;
    }

    /** When its first record entered {@code send}. */
    public long openedNs() {
        return openedNs;
    }

    public long deadlineNs() {
        return window.deadlineNs();
    }

    Deadlines.Window window() {
        return window;
    }

    /** What the partition has been given so far. Without the lock it is a hint. */
    long bytesSoFar() {
        return bytesBefore + builder.plainSize();
    }

    /** Network thread only. Hands over this batch, after any earlier ones, unless that has been done. */
    public void queueInOrder(Consumer<ProducerBatch> queue) {
        if (!queued) {
            queued = true;
            if (previous != null) {
                previous.queueInOrder(queue);
                previous = null;
            }
            queue.accept(this);
        }
    }

    /** Keeps a copy of records that are about to fail, if a writer's listener will want to see them. */
    public void keepFailed(int @Nullable [] indexes, BatchBuffer failed) {
        if (result.reportsContent()) {
            RecordBatchBuilder content = failed.copy();
            budget.acquireAnyway(partitionBuffer.account(), content.size());
            bookkeepingBytes += content.size();
            result.keep(indexes, content);
        }
    }

    // For the sender that holds the lock.

    /** Claims room for a record out of what the batch already has, if the record belongs here and that is enough. */
    boolean claim(int recordBytes, int bookkeeping, long entryNs) {
        if (recordBytes > usableBytes - builder.size() || bookkeeping > bookkeepingCredit || !window.takes(entryNs)) {
            return false;
        }
        bookkeepingCredit -= bookkeeping;
        return true;
    }

    /** Whether such a record would take it past its limit. */
    boolean isFullFor(int recordBytes) {
        return recordBytes > limitBytes - builder.size();
    }

    int bookkeepingCredit() {
        return bookkeepingCredit;
    }

    /** Adds memory that the caller has taken from the budget, and says how far the batch may be filled. */
    void extend(int capacity, int moreCredit, int usable, int limit) {
        if (capacity > builder.capacity()) {
            batchBuffer.resize(capacity);
        }
        bookkeepingBytes += moreCredit;
        bookkeepingCredit += moreCredit;
        usableBytes = usable;
        limitBytes = limit;
    }

    // For the result.

    @Override
    public void endLinger() {
        if (!isClosed()) {
            boolean unused = seal();
            mailbox.batchFilled(partitionBuffer);
            mailbox.wakeEngine();
        }
    }

    @Override
    public void hurry() {
        // The flag is only a hint, which keeps thousands of waiters from each waking the engine.
        if (!hurried && !isClosed()) {
            hurried = true;
            mailbox.hurry();
        }
    }

    @Override
    public void finished() {
        budget.release(partitionBuffer.account(), bookkeepingBytes);
    }
}
