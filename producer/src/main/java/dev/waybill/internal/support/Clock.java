package dev.waybill.internal.support;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The producer's two clocks. The simulation supplies virtual ones. */
public interface Clock {
    /** Monotonic nanoseconds. They start near zero, so they can be compared and added to without overflow. */
    long nanos();

    /** The wall time at some moment from {@code earlierNs} until now. For record timestamps only. */
    long epochMsSince(long earlierNs);

    /** Waits until the latch opens or this much of the clock's time has passed. Every blocking call waits here. */
    default void await(CountDownLatch latch, long timeoutNs) throws InterruptedException {
        // A virtual thread's timeout is a task for a scheduler thread, which costs more than the wait itself.
        if (timeoutNs > Nanos.LONGEST / 2) {
            latch.await();
        } else {
            boolean unused = latch.await(timeoutNs, TimeUnit.NANOSECONDS);
        }
    }

    /** The machine's clocks, with one origin for the whole process. */
    static Clock system() {
        return SystemClock.INSTANCE;
    }
}
