package dev.waybill.internal.memory;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** What one partition, or one topic's unrouted records, holds of the {@link MemoryBudget}. */
public final class MemoryAccount {
    final AtomicLong heldBytes = new AtomicLong();

    /** The senders that wait for memory for this account. */
    final AtomicInteger waiting = new AtomicInteger();

    private volatile boolean stalled;

    /** Whether what it holds is not moving, so that more of it would only keep others out. */
    public boolean isStalled() {
        return stalled;
    }

    public boolean holdsAny() {
        return heldBytes.get() > 0;
    }

    void setStalled(boolean stalled) {
        this.stalled = stalled;
    }
}
