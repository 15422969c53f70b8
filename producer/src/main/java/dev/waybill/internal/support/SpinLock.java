package dev.waybill.internal.support;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for sections that last about as long as a copy of one record. It takes one atomic instruction where a monitor
 * takes two. It is not reentrant, and its holder must neither wait nor run user code.
 */
public final class SpinLock {
    private static final int SPINS = 64;
    private static final long NAP_NS = 50_000;

    private final AtomicInteger held = new AtomicInteger();

    public void lock() {
        if (!held.compareAndSet(0, 1)) {
            contend();
        }
    }

    public void unlock() {
        held.setRelease(0);
    }

    private void contend() {
        int spins = 0;
        while (held.get() != 0 || !held.compareAndSet(0, 1)) {
            if (spins < SPINS) {
                spins++;
                Thread.onSpinWait();
            } else {
                // The holder has lost its core: give it ours.
                LockSupport.parkNanos(NAP_NS);
            }
        }
    }
}
