package dev.waybill.internal.memory;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The bytes of {@code buffer.memory} in use, and the rule for who may have more. Thread-safe and lock-free.
 *
 * <p>The last quarter is a reserve for partitions that are moving and hold little, so that a stalled broker's partitions
 * fill up and block while sends to the others still find room.
 */
final class MemoryLimit {
    /** In the reserve, an account may take more only while it holds at most this fraction of what is free. */
    static final int FAIR_SHARE = 8;

    final long totalBytes;
    final long reserveBytes;
    private final AtomicLong usedBytes = new AtomicLong();

    /** Confined to the network thread, which publishes whether it is empty. */
    private final Set<MemoryAccount> stalled = new HashSet<>();

    private volatile boolean hasStalls;

    MemoryLimit(long totalBytes) {
        this.totalBytes = totalBytes;
        this.reserveBytes = totalBytes / 4;
    }

    long usedBytes() {
        return usedBytes.get();
    }

    long freeBytes() {
        return Math.max(0, totalBytes - usedBytes.get());
    }

    /** Whether the account may take these bytes, if {@code setAside} of what is free is kept for someone else. */
    boolean hasRoom(MemoryAccount account, long bytes, long setAside) {
        return hasRoom(account, bytes, setAside, usedBytes.get());
    }

    private boolean hasRoom(MemoryAccount account, long bytes, long setAside, long used) {
        long free = totalBytes - used - setAside;
        if (bytes > free) {
            // A record as large as the whole budget passes the size check, so it must be able to go alone.
            return used == 0 && setAside == 0;
        }
        return free - bytes >= reserveBytes || (!account.isStalled() && account.heldBytes.get() <= free / FAIR_SHARE);
    }

    /** Takes the bytes if the account {@link #hasRoom} for them. */
    boolean tryTake(MemoryAccount account, long bytes, long setAside) {
        for (long used = usedBytes.get(); hasRoom(account, bytes, setAside, used); used = usedBytes.get()) {
            if (take(account, bytes, used)) {
                return true;
            }
        }
        return false;
    }

    /** Takes more than a record needs, if as much again stays free. A stalled account leaves the reserve alone. */
    boolean tryTakeExtra(MemoryAccount account, long bytes, long setAside) {
        return tryTakeLeaving(account, bytes, setAside + (account.isStalled() ? reserveBytes : bytes));
    }

    /** Takes the bytes if that leaves {@code leftBytes} free. */
    boolean tryTakeLeaving(MemoryAccount account, long bytes, long leftBytes) {
        for (long used = usedBytes.get(); totalBytes - used - bytes >= leftBytes; used = usedBytes.get()) {
            if (take(account, bytes, used)) {
                return true;
            }
        }
        return false;
    }

    private boolean take(MemoryAccount account, long bytes, long expectedUsed) {
        boolean taken = usedBytes.compareAndSet(expectedUsed, expectedUsed + bytes);
        if (taken) {
            account.heldBytes.addAndGet(bytes);
        }
        return taken;
    }

    /** Says whether that is a change. */
    boolean setStalled(MemoryAccount account, boolean isStalled) {
        account.setStalled(isStalled);
        boolean changed = isStalled ? stalled.add(account) : stalled.remove(account);
        hasStalls = !stalled.isEmpty();
        return changed;
    }

    boolean hasStalls() {
        return hasStalls;
    }

    /** Takes the bytes whatever is free, or gives them back if they are negative. */
    void add(MemoryAccount account, long bytes) {
        account.heldBytes.addAndGet(bytes);
        usedBytes.addAndGet(bytes);
    }
}
