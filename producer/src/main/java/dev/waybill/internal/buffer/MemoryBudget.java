package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.CallbackThreadFuture;
import dev.waybill.internal.support.BytePool;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Signal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares out {@code buffer.memory}. Memory is taken a batch or a step of growth at a time, never per record.
 *
 * <p>The last quarter is kept for partitions that are moving and hold little, so that a sick broker's partitions fill
 * up and block while sends to the others still find room. While none of it is stalled, what the longest waiter needs is
 * set aside as it comes free, so that a stream of small records cannot keep a large one out.
 */
public final class MemoryBudget {
    /** In the reserve, an account may take more only while it holds at most this fraction of what is free. */
    private static final int FAIR_SHARE = 8;

    /** A guess needs this many times its size to spare, which leaves room for its records' bookkeeping too. */
    static final int GUESS_MARGIN = 4;

    public static final int SMALLEST_BATCH_BYTES = 1 << 10;

    private final long totalBytes;
    private final long reserveBytes;
    private final CallbackExecutor callbacks;
    private final Mailbox mailbox;
    private final BytePool pool = new BytePool(this::freeBytes);
    private final Signal changed = new Signal();
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();
    private final List<Wish> wishes = new ArrayList<>();
    private volatile long usedBytes;
    private long stalledBytes;
    private boolean closed;

    MemoryBudget(long totalBytes, CallbackExecutor callbacks, Mailbox mailbox) {
        this.totalBytes = totalBytes;
        this.reserveBytes = totalBytes / 4;
        this.callbacks = callbacks;
        this.mailbox = mailbox;
    }

    public long totalBytes() {
        return totalBytes;
    }

    public long usedBytes() {
        return usedBytes;
    }

    public long freeBytes() {
        return Math.max(0, totalBytes - usedBytes);
    }

    public synchronized int waitingThreads() {
        return waiters.size();
    }

    /** Whether anyone waits for room, in which case lingering only holds them up. */
    public synchronized boolean isWanted() {
        return !waiters.isEmpty() || !wishes.isEmpty();
    }

    /** Lets go of the arrays that were kept for reuse. */
    public void dropIdleArrays() {
        pool.shrinkTo(0);
    }

    BytePool pool() {
        return pool;
    }

    /** The size of array to use for {@code bytes}: a reusable one, unless rounding up would weigh on the budget. */
    int capacityFor(int bytes) {
        int rounded = BytePool.roundUp(Math.max(SMALLEST_BATCH_BYTES, bytes));
        return rounded <= totalBytes / FAIR_SHARE ? rounded : bytes;
    }

    /** As {@link #capacityFor(int)}. Memory that is taken {@code anyway} is rounded up only while there is plenty. */
    int capacityFor(int bytes, boolean anyway) {
        return anyway && !isPlentiful(bytes) ? bytes : capacityFor(bytes);
    }

    /** Whether half the budget would stay free after taking twice this much. It takes no lock. */
    boolean isPlentiful(int bytes) {
        return freeBytes() - 2L * bytes > totalBytes / 2;
    }

    synchronized boolean tryTake(MemoryAccount account, long bytes) {
        if (!hasRoom(account, bytes, Thread.currentThread())) {
            return false;
        }
        takeAnyway(account, bytes);
        return true;
    }

    /** Takes more than is needed yet, if that stays well clear of the reserve. */
    synchronized boolean tryTakeOnGuess(MemoryAccount account, long bytes) {
        long spare = freeBytes() - setAsideFrom(Thread.currentThread()) - reserveBytes;
        return spare >= GUESS_MARGIN * bytes && tryTake(account, bytes);
    }

    /** Takes memory for records that are accepted already and only change their form. */
    synchronized void takeAnyway(MemoryAccount account, long bytes) {
        account.heldBytes += bytes;
        usedBytes = usedBytes + bytes;
        stalledBytes += account.stalled ? bytes : 0;
    }

    void give(MemoryAccount account, long bytes) {
        synchronized (this) {
            account.heldBytes -= bytes;
            usedBytes = usedBytes - bytes;
            stalledBytes -= account.stalled ? bytes : 0;
            grantWishes();
        }
        changed.raise();
    }

    /** Notes whether what an account holds is stuck. Either change may be all that kept a sender from finding room. */
    void setStalled(MemoryAccount account, boolean stalled) {
        synchronized (this) {
            if (account.stalled == stalled) {
                return;
            }
            account.stalled = stalled;
            stalledBytes += stalled ? account.heldBytes : -account.heldBytes;
            grantWishes();
        }
        changed.raise();
    }

    /** Whether these bytes do not fit now, and the account is about to give back as many, keeping {@code keptBytes}. */
    synchronized boolean isComing(MemoryAccount account, long bytes, long keptBytes) {
        return !account.stalled
                && account.heldBytes - keptBytes >= bytes
                && !hasRoom(account, bytes, Thread.currentThread());
    }

    private synchronized boolean hasRoom(MemoryAccount account, long bytes, @Nullable Thread taker) {
        long setAside = setAsideFrom(taker);
        long free = totalBytes - usedBytes - setAside;
        if (bytes > free) {
            // A record as large as the whole budget passes the size check, so it must be able to go alone.
            return usedBytes == 0 && setAside == 0;
        }
        return free - bytes >= reserveBytes || (!account.stalled && account.heldBytes <= free / FAIR_SHARE);
    }

    private long setAsideFrom(@Nullable Thread taker) {
        Waiter longest = stalledBytes == 0 ? waiters.peekFirst() : null;
        return longest == null || longest.thread == taker ? 0 : longest.bytes;
    }

    /** Puts the calling thread in line for room, until it closes the result. */
    Waiter joinQueue(MemoryAccount account, long bytes) {
        Waiter waiter = new Waiter(account, bytes);
        boolean first;
        synchronized (this) {
            first = waiters.isEmpty();
            waiters.addLast(waiter);
        }
        if (first) {
            mailbox.wakeEngine();
        }
        return waiter;
    }

    /** A stage that completes when the bytes would fit, or the producer has closed. */
    CompletionStage<Void> whenRoom(MemoryAccount account, long bytes) {
        Wish wish = new Wish(account, bytes, new CallbackThreadFuture<>(callbacks));
        synchronized (this) {
            wishes.add(wish);
            grantWishes();
        }
        mailbox.wakeEngine();
        return wish.stage();
    }

    /** Makes waiting threads look at their reasons to give up. */
    void disturbWaiters() {
        changed.raise();
    }

    /** Releases everyone who waits, now or later: no room will come. */
    void close() {
        synchronized (this) {
            closed = true;
            grantWishes();
        }
        changed.raise();
    }

    private void grantWishes() {
        if (!wishes.isEmpty()) {
            wishes.removeIf(this::grant);
        }
    }

    private boolean grant(Wish wish) {
        boolean granted = closed || hasRoom(wish.account(), wish.bytes(), null);
        if (granted) {
            callbacks.execute(() -> wish.stage().complete(null));
        }
        return granted;
    }

    /** A thread's place in line. */
    final class Waiter implements AutoCloseable {
        private final Thread thread = Thread.currentThread();
        private final MemoryAccount account;
        private final long bytes;

        private Waiter(MemoryAccount account, long bytes) {
            this.account = account;
            this.bytes = bytes;
        }

        /** Waits until the bytes would fit or {@code abandoned} holds, and says whether either did by the deadline. */
        boolean await(BooleanSupplier abandoned, Clock clock, long deadlineNs) throws InterruptedException {
            return changed.await(() -> hasRoom(account, bytes, thread) || abandoned.getAsBoolean(), clock, deadlineNs);
        }

        @Override
        public void close() {
            synchronized (MemoryBudget.this) {
                waiters.remove(this);
                grantWishes();
            }
            changed.raise();
        }
    }

    private record Wish(MemoryAccount account, long bytes, CompletableFuture<Void> stage) {}
}
