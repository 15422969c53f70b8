package dev.waybill.internal.memory;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;

/**
 * The senders that wait for memory. Those of one account are served in the order of their arrival, and the accounts in
 * rotation. Memory is taken for a sender before it is woken, so nobody can get in between and nobody is woken in vain.
 *
 * <p>No thread ever waits for the lock. One that finds it held sets a flag, and the holder serves again.
 */
final class MemoryQueue {
    /**
     * A round ends once this many accounts could not be served whose turn is near. Memory that moves holds them up, so
     * another round will follow; going on would make each release cost as much as there are partitions.
     */
    private static final int MOST_PASSED_OVER = 64;

    private final MemoryLimit limit;
    private final LongSupplier turnBytes;
    private final Queue<Waiter> arrivals = new ConcurrentLinkedQueue<>();
    private final AtomicInteger size = new AtomicInteger();
    private final AtomicBoolean changed = new AtomicBoolean();
    private final ReentrantLock lock = new ReentrantLock();

    @GuardedBy("lock")
    private final Map<MemoryAccount, ArrayDeque<Waiter>> byAccount = new HashMap<>();

    /** The same accounts, the one whose turn it is first. */
    @GuardedBy("lock")
    private final Deque<MemoryAccount> rotation = new ArrayDeque<>();

    private volatile long setAsideBytes;
    private volatile boolean closed;

    /** Makes a queue that gives each sender {@code turnBytes} for its next records too, while there is that much. */
    MemoryQueue(MemoryLimit limit, LongSupplier turnBytes) {
        this.limit = limit;
        this.turnBytes = turnBytes;
    }

    int size() {
        return size.get();
    }

    /** What is kept free for the sender whose turn it is, so that a stream of small records cannot keep it out. */
    long setAsideBytes() {
        return setAsideBytes;
    }

    boolean isClosed() {
        return closed;
    }

    /** Adds a sender, which must {@link #leave} whatever happens. */
    Waiter join(MemoryAccount account, long bytes) {
        Waiter waiter = new Waiter(account, bytes);
        size.incrementAndGet();
        account.waiting.incrementAndGet();
        arrivals.add(waiter);
        serve();
        return waiter;
    }

    /** Ends a wait, and returns the bytes that were taken for it, or 0. */
    long leave(Waiter waiter) {
        if (settle(waiter, 0)) {
            serve();
        }
        return waiter.granted.get();
    }

    /** Wakes every sender, now or later, with nothing. */
    void close() {
        closed = true;
        serve();
    }

    /** Hands out what has become possible. Call it after every change that could make room. */
    void serve() {
        changed.set(true);
        while (changed.get() && lock.tryLock()) {
            try {
                changed.set(false);
                serveInTurn();
            } finally {
                lock.unlock();
            }
        }
    }

    @GuardedBy("lock")
    private void serveInTurn() {
        for (Waiter waiter = arrivals.poll(); waiter != null; waiter = arrivals.poll()) {
            if (byAccount.putIfAbsent(waiter.account, new ArrayDeque<>(1)) == null) {
                rotation.addLast(waiter.account);
            }
            waitersOf(waiter.account).addLast(waiter);
        }
        long setAside = 0;
        Deque<MemoryAccount> passedOver = new ArrayDeque<>();
        for (int left = MOST_PASSED_OVER; left > 0 && !rotation.isEmpty(); ) {
            MemoryAccount account = rotation.removeFirst();
            Waiter first = waitersOf(account).peekFirst();
            if (first == null) {
                byAccount.remove(account);
            } else if (tryServe(first, setAside)) {
                rotation.addLast(account);
            } else {
                passedOver.addFirst(account);
                if (mayFitSoon(first)) {
                    setAside = setAside == 0 ? first.bytes : setAside;
                    left--;
                }
            }
        }
        passedOver.forEach(rotation::addFirst);
        setAsideBytes = setAside;
    }

    /** An account's senders, from the first that still waits. */
    @GuardedBy("lock")
    private Deque<Waiter> waitersOf(MemoryAccount account) {
        Deque<Waiter> waiters = Objects.requireNonNull(byAccount.get(account));
        while (!waiters.isEmpty() && waiters.getFirst().isSettled()) {
            waiters.removeFirst();
        }
        return waiters;
    }

    /** Stalled partitions may hold all but the reserve, so a larger need is kept free only while none does. */
    private boolean mayFitSoon(Waiter waiter) {
        return !waiter.account.isStalled() && (waiter.bytes <= limit.reserveBytes / 2 || !limit.hasStalls());
    }

    private boolean tryServe(Waiter waiter, long setAside) {
        long granted = 0;
        if (!closed) {
            if (!limit.tryTake(waiter.account, waiter.bytes, setAside)) {
                return false;
            }
            long turn = turnBytes.getAsLong();
            granted = waiter.bytes + (limit.tryTakeExtra(waiter.account, turn, setAside) ? turn : 0);
        }
        if (!settle(waiter, granted)) {
            limit.add(waiter.account, -granted);
        }
        return true;
    }

    private boolean settle(Waiter waiter, long grantedBytes) {
        if (!waiter.granted.compareAndSet(Waiter.WAITING, grantedBytes)) {
            return false;
        }
        waiter.account.waiting.decrementAndGet();
        size.decrementAndGet();
        waiter.settled.countDown();
        return true;
    }

    /** A sender's place in the queue. */
    static final class Waiter {
        private static final long WAITING = -1;

        final CountDownLatch settled = new CountDownLatch(1);
        private final MemoryAccount account;
        private final long bytes;
        private final AtomicLong granted = new AtomicLong(WAITING);

        private Waiter(MemoryAccount account, long bytes) {
            this.account = account;
            this.bytes = bytes;
        }

        private boolean isSettled() {
            return granted.get() != WAITING;
        }
    }
}
