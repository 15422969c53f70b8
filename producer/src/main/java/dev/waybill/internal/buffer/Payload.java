package dev.waybill.internal.buffer;

import dev.waybill.internal.wire.batch.LooseRecord;
import dev.waybill.internal.wire.batch.RecordBlock;
import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.util.List;

/**
 * A {@link RecordBlock} whose array is charged to the budget. Its owner must {@link #release} it exactly once. The
 * monitor matters only when a batch fails while a worker is compressing it.
 */
public final class Payload {
    private final MemoryBudget budget;
    private final Account account;
    private final RecordBlock block;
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
    public synchronized void compress(Compression kind, Codec codec) {
        if (released) {
            return;
        }
        block.compress(kind, codec);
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
        byte[] array = block.detach();
        budget.give(account, array.length);
        budget.pool().give(array);
    }
}
