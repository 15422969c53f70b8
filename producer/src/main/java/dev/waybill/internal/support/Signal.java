package dev.waybill.internal.support;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets threads wait for a condition on volatile state. Whoever changes that state calls {@link #raise}, which costs one
 * read while nobody waits. It takes no lock, so raising it never waits for a thread that has lost its core.
 */
public final class Signal {
    private static final AtomicReferenceFieldUpdater<Signal, CountDownLatch> LATCH =
            AtomicReferenceFieldUpdater.newUpdater(Signal.class, CountDownLatch.class, "latch");

    private volatile @Nullable CountDownLatch latch;

    /** Waits until the condition holds or the deadline passes, and says whether it holds. */
    public boolean await(BooleanSupplier condition, Clock clock, long deadlineNs) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            long leftNs = deadlineNs - clock.nanos();
            if (leftNs <= 0) {
                return false;
            }
            CountDownLatch next = subscribe();
            // A change made before we subscribed raised nothing for us, so look again.
            if (!condition.getAsBoolean()) {
                clock.await(next, leftNs);
            }
        }
        return true;
    }

    /** Makes every waiter test its condition again. */
    public void raise() {
        CountDownLatch waiters = latch;
        if (waiters != null) {
            LATCH.compareAndSet(this, waiters, null);
            waiters.countDown();
        }
    }

    private CountDownLatch subscribe() {
        CountDownLatch known = latch;
        return known != null
                ? known
                : LATCH.updateAndGet(this, current -> current == null ? new CountDownLatch(1) : current);
    }
}
