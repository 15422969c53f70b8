package dev.waybill.internal.buffer;

import dev.waybill.internal.wire.batch.LooseRecord;
import dev.waybill.internal.wire.batch.RecordBlock;
import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link RecordBlock} whose array is charged to the budget. Its owner must {@link #release} it exactly once. The
 * monitor matters only when a batch fails while it is lent to a codec. The verdict does not wait for that, since a high
 * level can take seconds: the worker frees the array when it is done.
 */
public final class Payload {
    private final MemoryBudget budget;
    private final Account account;
    private final RecordBlock block;
    private boolean lent;
    private boolean released;

    /** Starts an empty block. The caller has taken {@code capacity} from the budget. */
    Payload(MemoryBudget budget, Account account, int capacity) {
        this.budget = budget;
        this.account = account;
        this.block = new RecordBlock(budget.pool().take(capacity));
    }

    public RecordBlock block() {
        return block;
    }

    /** Moves to an array of another size. The caller settles the difference with the budget. */
    void resize(int capacity) {
        budget.pool().give(block.moveTo(budget.pool().take(capacity)));
    }

    /** Compresses the records, and gives back the memory that this frees. */
    public void compress(Compression kind, Codec codec) {
        if (lend()) {
            ByteBuffer compressed = null;
            try {
                compressed = block.compressedBy(codec);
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
            block.replaceRecords(kind, compressed);
            shrinkToFit();
        }
    }

    private void shrinkToFit() {
        int before = block.capacity();
        int needed = budget.capacityFor(block.size());
        if (needed <= before / 2) {
            resize(needed);
            budget.give(account, before - needed);
        }
    }

    /** A new, uncompressed payload for some of this one's records, which is about to be released. */
    public Payload piece(List<LooseRecord> records) {
        int capacity = RecordBlock.HEADER_BYTES
                + records.stream().mapToInt(LooseRecord::maxSize).sum();
        budget.takeAnyway(account, capacity);
        Payload piece = new Payload(budget, account, capacity);
        records.forEach(piece.block::append);
        return piece;
    }

    synchronized RecordBlock copy() {
        return block.copy();
    }

    /** Frees the array. No socket may still be reading it. */
    public synchronized void release() {
        released = true;
        if (!lent) {
            free();
        }
    }

    private void free() {
        byte[] array = block.detach();
        budget.give(account, array.length);
        budget.pool().give(array);
    }
}
