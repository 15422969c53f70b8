package dev.waybill.internal.support;

import java.util.concurrent.CountDownLatch;

/** A clock for tests on one thread. Time passes only in a wait that nothing ends, and then by the whole timeout. */
public final class VirtualClock implements Clock {
    private long nowNs;
    private Runnable whileWaiting = () -> {};

    /** Sets what happens during each wait, in place of another thread. */
    public void whileWaiting(Runnable action) {
        whileWaiting = action;
    }

    @Override
    public long nanos() {
        return nowNs;
    }

    @Override
    public long epochMsSince(long earlierNs) {
        return 0;
    }

    @Override
    public void await(CountDownLatch latch, long timeoutNs) {
        whileWaiting.run();
        nowNs += latch.getCount() == 0 ? 0 : timeoutNs;
    }
}
