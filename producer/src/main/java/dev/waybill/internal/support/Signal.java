package dev.waybill.internal.support;

import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets threads wait for a condition on volatile state. Whoever changes that state calls {@link #raise}, which costs one
 * read while nobody waits. No monitor is held during a wait, so virtual threads do not pin their carrier.
 */
public final class Signal {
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
        if (latch != null) {
            CountDownLatch waiters = unsubscribeAll();
            if (waiters != null) {
                waiters.countDown();
            }
        }
    }

    private synchronized CountDownLatch subscribe() {
        CountDownLatch current = latch;
        if (current == null) {
            current = new CountDownLatch(1);
            latch = current;
        }
        return current;
    }

    private synchronized @Nullable CountDownLatch unsubscribeAll() {
        CountDownLatch current = latch;
        latch = null;
        return current;
    }
}
