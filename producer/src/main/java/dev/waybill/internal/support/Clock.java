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
        boolean unused = latch.await(timeoutNs, TimeUnit.NANOSECONDS);
    }

    /** The machine's clocks, with one origin for the whole process. */
    static Clock system() {
        return SystemClock.INSTANCE;
    }
}
