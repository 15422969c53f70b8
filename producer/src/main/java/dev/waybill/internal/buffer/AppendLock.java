package dev.waybill.internal.buffer;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * Lets one sender at a time append to a batch, and lets anyone seal it, without any thread waiting for another.
 *
 * <p>An append takes about as long as the copy of a record, so a thread that finds the lock held spins briefly. If that
 * is not enough, the holder has lost its core. Parking would put a virtual thread behind thousands of others, and the
 * network thread behind the application. So the batch is closed instead: the holder finishes its record, the others
 * open the next batch, and the engine comes back to seal this one.
 */
public class AppendLock {
    private static final int FREE = 0;
    private static final int HELD = 1;
    private static final int SEALED = 2;

    /** Some tens of microseconds. */
    private static final int SPINS = 1024;

    private static final AtomicIntegerFieldUpdater<AppendLock> STATE =
            AtomicIntegerFieldUpdater.newUpdater(AppendLock.class, "state");

    private volatile int state = HELD;
    private volatile boolean closed;

    /** Makes a lock that the calling thread holds. It is a superclass only to share the batch's cache line. */
    AppendLock() {}

    /** Takes the lock, or returns false because the batch takes no more records. */
    final boolean lock() {
        if (!STATE.compareAndSet(this, FREE, HELD) && !spinTo(HELD)) {
            closed = true;
            return false;
        }
        if (closed) {
            unlockAndSeal();
            return false;
        }
        return true;
    }

    final void unlock() {
        STATE.lazySet(this, FREE);
    }

    final void unlockAndSeal() {
        closed = true;
        state = SEALED;
    }

    /** Lets no more records in. Returns false if a sender is still adding the last one: call it again later. */
    public final boolean seal() {
        boolean sealed = isSealed() || (!closed && spinTo(SEALED));
        if (!closed) {
            closed = true;
        }
        return sealed || isSealed();
    }

    /** Whether it takes no more records, though the last may still be on its way in. */
    public final boolean isClosed() {
        return closed;
    }

    /** Whether its content is final, and visible to the calling thread. */
    public final boolean isSealed() {
        return closed && (state == SEALED || STATE.compareAndSet(this, FREE, SEALED));
    }

    /** Tests lower it: a tool that explores interleavings switches threads before a long spin can run out. */
    int mostSpins() {
        return SPINS;
    }

    private boolean spinTo(int next) {
        for (int spins = 0; spins < mostSpins() && !closed && state != SEALED; spins++) {
            if (state == FREE && STATE.compareAndSet(this, FREE, next)) {
                return true;
            }
            Thread.onSpinWait();
        }
        return false;
    }
}
