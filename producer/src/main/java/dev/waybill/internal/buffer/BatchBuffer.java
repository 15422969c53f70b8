package dev.waybill.internal.buffer;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.waybill.internal.memory.MemoryAccount;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import dev.waybill.internal.wire.batch.SerializedRecord;
import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link RecordBatchBuilder} whose array is charged to the budget. Its owner must {@link #release} it exactly once.
 * The monitor matters only when a batch fails while it is lent to a codec. The verdict does not wait for that, since a
 * high level can take seconds: the worker frees the array when it is done.
 */
public final class BatchBuffer {
    private final MemoryBudget budget;
    private final MemoryAccount account;
    private final RecordBatchBuilder builder;

    @GuardedBy("this")
    private boolean lent;

    @GuardedBy("this")
    private boolean released;

    /** Starts an empty batch. The caller has taken {@code capacity} from the budget. */
    BatchBuffer(MemoryBudget budget, MemoryAccount account, int capacity) {
        this.budget = budget;
        this.account = account;
        this.builder = new RecordBatchBuilder(budget.pool().take(capacity));
    }

    public RecordBatchBuilder builder() {
        return builder;
    }

    /** Moves to an array of another size. The caller settles the difference with the budget. */
    void resize(int capacity) {
        budget.pool().give(builder.moveTo(budget.pool().take(capacity)));
    }

    /** Compresses the records, and gives back the memory that this frees. */
    public void compress(Compression kind, Codec codec) {
        if (lend()) {
            ByteBuffer compressed = null;
            try {
                compressed = builder.compressedBy(codec);
            } finally {
                takeBack(kind, compressed);
            }
        }
    }

    private synchronized boolean lend() {
        lent = !released;
        return lent;
    }

    private synchronized void takeBack(Compression kind, @Nullable ByteBuffer compressed) {
        lent = false;
        if (released) {
            free();
        } else if (compressed != null) {
            builder.replaceRecords(kind, compressed);
            shrinkToFit();
        }
    }

    private void shrinkToFit() {
        int before = builder.capacity();
        int needed = budget.capacityFor(builder.size());
        if (needed <= before / 2) {
            resize(needed);
            budget.release(account, before - needed);
        }
    }

    /** A new, uncompressed buffer for some of this one's records, which is about to be released. */
    public BatchBuffer piece(List<SerializedRecord> records) {
        int capacity = RecordBatchBuilder.HEADER_BYTES
                + records.stream().mapToInt(SerializedRecord::maxSize).sum();
        budget.acquireAnyway(account, capacity);
        BatchBuffer piece = new BatchBuffer(budget, account, capacity);
        records.forEach(piece.builder::append);
        return piece;
    }

    synchronized RecordBatchBuilder copy() {
        return builder.copy();
    }

    /** Frees the array. No socket may still be reading it. */
    public synchronized void release() {
        released = true;
        if (!lent) {
            free();
        }
    }

    private void free() {
        byte[] array = builder.detach();
        budget.release(account, array.length);
        budget.pool().give(array);
    }
}
