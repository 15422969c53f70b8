package dev.waybill.internal.memory;

import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.support.BytePool;
import dev.waybill.internal.support.Clock;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Shares out {@code buffer.memory}, a batch or a step of growth at a time. Thread-safe, and only {@link #acquire} waits.
 *
 * <p>Senders that wait get memory in turn. A turn is more than one record, or each would cost a thread switch and a
 * batch of its own; and it shrinks as the queue grows, so that a round of the queue takes about as long as sending the
 * buffer's contents. It consists of {@link #turnBytes} of a batch, and of a few passes with which running senders may
 * go past the queue.
 */
public final class MemoryBudget {
    public static final int SMALLEST_BATCH_BYTES = 1 << 10;

    private static final int SMALLEST_TURN_BYTES = 8 << 10;

    /** A turn is at most this fraction of the budget. */
    private static final int FEWEST_TURNS = 128;

    /** One opens the batch for the records that follow the one that waited, and one lets that grow. */
    private static final int PASSES_PER_TURN = 2;

    private static final int MOST_PASSES = 16;

    private final MemoryLimit limit;
    private final MemoryQueue queue;
    private final RoomListeners roomListeners;
    private final Clock clock;
    private final Runnable onWanted;
    private final BytePool pool = new BytePool(this::freeBytes);
    private final AtomicInteger passes = new AtomicInteger();
    private volatile boolean hasSendersThatCannotWait;

    /** Makes a budget that runs {@code onWanted} when it may have become {@link #isWanted}. */
    public MemoryBudget(long totalBytes, Clock clock, CallbackExecutor callbacks, Runnable onWanted) {
        this.limit = new MemoryLimit(totalBytes);
        this.queue = new MemoryQueue(limit, this::turnBytes);
        this.roomListeners = new RoomListeners(callbacks);
        this.clock = clock;
        this.onWanted = onWanted;
    }

    public long totalBytes() {
        return limit.totalBytes;
    }

    public long usedBytes() {
        return limit.usedBytes();
    }

    public long freeBytes() {
        return limit.freeBytes();
    }

    /** Whether at least half is in use. */
    public boolean isHalfFull() {
        return limit.usedBytes() >= limit.totalBytes / 2;
    }

    public int waitingThreads() {
        return queue.size();
    }

    /** Whether anyone waits for room, in which case lingering only holds them up. */
    public boolean isWanted() {
        return queue.size() > 0 || !roomListeners.isEmpty();
    }

    /** Notes, for good, that this producer has senders whose records a full buffer would refuse. */
    public void noteSenderThatCannotWait() {
        if (!hasSendersThatCannotWait) {
            hasSendersThatCannotWait = true;
        }
    }

    /** Whether the buffer has to be emptied before it is full, since not every sender would make it {@link #isWanted}. */
    public boolean hasSendersThatCannotWait() {
        return hasSendersThatCannotWait;
    }

    /** How much of a batch a sender may fill, while others wait, before it must ask again. */
    public long turnBytes() {
        return Math.max(SMALLEST_TURN_BYTES, limit.totalBytes / Math.max(FEWEST_TURNS, queue.size()));
    }

    /** The arrays that are kept for reuse, in memory that is not in use. */
    public BytePool pool() {
        return pool;
    }

    /** The size of array to use for {@code bytes}: a reusable one, unless rounding up would weigh on the budget. */
    public int capacityFor(int bytes) {
        int rounded = BytePool.roundUp(Math.max(SMALLEST_BATCH_BYTES, bytes));
        return rounded <= limit.totalBytes / MemoryLimit.FAIR_SHARE ? rounded : bytes;
    }

    /** Takes the bytes if there is room and it is not the turn of a sender that waits. */
    public boolean tryAcquire(MemoryAccount account, long bytes) {
        long setAside = queue.setAsideBytes();
        if (account.waiting.get() == 0 && limit.tryTake(account, bytes, setAside)) {
            return true;
        }
        // The queue stands still until what a pass borrows from the reserve has come back.
        return queue.size() > 0
                && !account.isStalled()
                && passes.getAndUpdate(left -> Math.max(0, left - 1)) > 0
                && limit.tryTakeLeaving(account, bytes, setAside + limit.reserveBytes / 2);
    }

    /** Waits its turn, and returns what it took: at least {@code bytes}, or 0 at the deadline and after closing. */
    public long acquire(MemoryAccount account, long bytes, long deadlineNs) throws InterruptedException {

        MemoryQueue.Waiter waiter = queue.join(account, bytes);
        try {
            onWanted.run();
            clock.await(waiter.settled, deadlineNs - clock.nanos());
        } catch (InterruptedException | RuntimeException | Error failure) {
            limit.add(account, -queue.leave(waiter));
            roomChanged();
            throw failure;
        }
        long granted = queue.leave(waiter);
        roomListeners.check();
        return granted;
    }

    /** Lets a sender that has been served go on with its next records, ahead of the queue. */
    public void grantPasses() {
        passes.updateAndGet(left -> Math.min(MOST_PASSES, left + PASSES_PER_TURN));
    }

    /** Takes more for a sender that has just been given what its record needs, so that its batch can be larger. */
    public boolean tryAcquireExtra(MemoryAccount account, long bytes) {
        return limit.tryTakeExtra(account, bytes, queue.setAsideBytes());
    }

    /** Takes memory for records that are accepted already and only change their form. */
    public void acquireAnyway(MemoryAccount account, long bytes) {
        limit.add(account, bytes);
    }

    public void release(MemoryAccount account, long bytes) {
        if (bytes > 0) {
            limit.add(account, -bytes);
            roomChanged();
        }
    }

    /** Network thread only. Notes whether what an account holds is stuck. */
    public void setStalled(MemoryAccount account, boolean stalled) {
        if (limit.setStalled(account, stalled)) {
            roomChanged();
        }
    }

    /** A stage that completes when the bytes would fit, or the producer has closed. */
    public CompletionStage<Void> whenRoom(MemoryAccount account, long bytes) {
        CompletionStage<Void> stage = roomListeners.add(() -> queue.isClosed()
                || (account.waiting.get() == 0 && limit.hasRoom(account, bytes, queue.setAsideBytes())));
        onWanted.run();
        return stage;
    }

    /** Releases everyone who waits, now or later: no room will come. */
    public void close() {
        queue.close();
        roomListeners.check();
    }

    private void roomChanged() {
        if (queue.size() > 0) {
            queue.serve();
        }
        roomListeners.check();
    }
}
