package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.Receipt;
import dev.waybill.internal.wire.batch.RecordBlock;
import org.jspecify.annotations.Nullable;

/**
 * Records of one partition that share a deadline. Senders fill it under the lane's lock until it is sealed; after that
 * only the engine touches it. Its bytes are freed with the verdict, its bookkeeping only after the callbacks, so that
 * slow callbacks end in back-pressure.
 */
public final class Batch implements Receipt.Source {
    /** The entry for a record with a callback, in arrays that may be half empty. */
    public static final int CALLBACK_BYTES = 56;

    /** The same for sendAsync, whose future and callback are ours and live until that has run. */
    public static final int ASYNC_BYTES = CALLBACK_BYTES + 48;

    /** A writer's entry for a record, in an array that may be half empty. */
    public static final int WRITER_BYTES = 24;

    /** The objects that stand for a batch here and in the engine. */
    static final int OWN_BYTES = 384;

    private final Lane lane;
    private final Buffer buffer;
    private final Payload payload;
    private final RecordBlock block;
    private final Receipt receipt;
    private final long openedNs;
    private final long startNs;
    private final long lastEntryNs;
    private final long firstEntryNs;
    private long bookkeepingBytes;
    private int credit;
    private volatile boolean sealed;

    /** Opens a batch. The caller has taken {@code capacity + OWN_BYTES} and its first record's bookkeeping. */
    Batch(Lane lane, Buffer buffer, int capacity, int bookkeeping, long entryNs, long startNs) {
        this.lane = lane;
        this.buffer = buffer;
        this.payload = new Payload(buffer.budget(), lane.account, capacity);
        this.block = payload.block();
        this.receipt =
                new Receipt(lane.partition(), buffer.ledger(), buffer.budget().pool(), this);
        this.openedNs = entryNs;
        this.startNs = startNs;
        this.firstEntryNs = buffer.deadlines().firstEntryNs(startNs);
        this.lastEntryNs = buffer.deadlines().lastEntryNs(startNs);
        this.bookkeepingBytes = (long) OWN_BYTES + bookkeeping;
    }

    public Lane lane() {
        return lane;
    }

    public Payload payload() {
        return payload;
    }

    public RecordBlock block() {
        return block;
    }

    public Receipt receipt() {
        return receipt;
    }

    /** When its first record entered {@code send}. */
    public long openedNs() {
        return openedNs;
    }

    public long deadlineNs() {
        return buffer.deadlines().deadlineNs(startNs);
    }

    public boolean isSealed() {
        return sealed;
    }

    /** Keeps a copy of records that are about to fail, if a writer's listener will want to see them. */
    public void keepFailed(int @Nullable [] indexes, Payload failed) {
        if (receipt.reportsContent()) {
            RecordBlock content = failed.copy();
            buffer.budget().takeAnyway(lane.account, content.size());
            bookkeepingBytes += content.size();
            receipt.keep(indexes, content);
        }
    }

    /** Whether a record that entered {@code send} at this time may share the batch's deadline. */
    boolean isContemporary(long entryNs) {
        return entryNs >= firstEntryNs && entryNs <= lastEntryNs;
    }

    /** Claims room for a record out of the memory that the batch already has, if that is enough. */
    boolean claim(int recordBytes, int bookkeeping) {
        if (recordBytes > block.capacity() - block.size() || bookkeeping > credit) {
            return false;
        }
        credit -= bookkeeping;
        return true;
    }

    /** Grows so that a record fits, if the budget allows it or {@code anyway} is set, and claims the room. */
    boolean growAndClaim(int recordBytes, int bookkeeping, int limit, boolean anyway) {
        MemoryBudget budget = buffer.budget();
        int capacity = block.capacity();
        int grown = capacityWith(recordBytes, limit, anyway);
        int moreCredit = moreCreditFor(bookkeeping, grown);
        long extra = (long) grown - capacity + moreCredit;
        if (anyway) {
            budget.takeAnyway(lane.account, extra);
        } else if (extra > 0 && !budget.tryTake(lane.account, extra)) {
            return false;
        }
        if (grown > capacity) {
            payload.resize(grown);
        }
        bookkeepingBytes += moreCredit;
        credit += moreCredit;
        return claim(recordBytes, bookkeeping);
    }

    /** The memory that {@link #growAndClaim} would take. */
    long growthFor(int recordBytes, int bookkeeping, int limit) {
        int grown = capacityWith(recordBytes, limit, false);
        return (long) grown - block.capacity() + moreCreditFor(bookkeeping, grown);
    }

    /** What an open batch has taken from the budget. */
    long heldBytes() {
        return block.capacity() + bookkeepingBytes;
    }

    private int capacityWith(int recordBytes, int limit, boolean anyway) {
        int capacity = block.capacity();
        int needed = block.size() + recordBytes;
        return needed <= capacity
                ? capacity
                : buffer.budget().capacityFor(Math.max(needed, Math.min(limit, 2 * capacity)), anyway);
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
            lane.seal(this);
        }
    }

    @Override
    public void endLinger() {
        if (!sealed) {
            lane.sendOff(this);
        }
    }

    @Override
    public void hurry() {
        if (!sealed) {
            buffer.mailbox().hurry();
        }
    }

    @Override
    public void finished() {
        buffer.budget().give(lane.account, bookkeepingBytes);
    }
}
