package dev.waybill.internal.support;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Reuses arrays whose size is a power of two, so that steady sending makes no garbage. Thread-safe. */
public final class BytePool {
    public static final int SMALLEST = 1 << 10;
    public static final int LARGEST = 1 << 20;

    private final List<ArrayDeque<byte[]>> shelves = new ArrayList<>();
    private final LongSupplier allowance;
    private long idleBytes;

    /** Makes a pool that keeps no more idle bytes than {@code allowance} gives at the time. */
    public BytePool(LongSupplier allowance) {
        this.allowance = allowance;
        for (int size = SMALLEST; size <= LARGEST; size *= 2) {
            shelves.add(new ArrayDeque<>());
        }
    }

    /** The smallest reusable size that holds {@code bytes}, or {@code bytes} itself if none does. */
    public static int roundUp(int bytes) {
        return bytes > LARGEST ? bytes : Math.max(SMALLEST, Integer.highestOneBit(bytes - 1) << 1);
    }

    /** Returns an array of exactly this size, with any content. */
    public byte[] take(int size) {
        synchronized (this) {
            byte[] idle = isReusable(size) ? shelf(size).pollLast() : null;
            if (idle != null) {
                idleBytes -= size;
                return idle;
            }
            shrinkTo(allowance.getAsLong());
        }
        return new byte[size];
    }

    /** Takes back an array that nothing reads or writes any more. */
    public synchronized void give(byte[] array) {
        if (isReusable(array.length) && idleBytes + array.length <= allowance.getAsLong()) {
            shelf(array.length).addLast(array);
            idleBytes += array.length;
        }
    }

    /** Leaves idle arrays to the collector until at most {@code bytes} are kept. */
    public synchronized void shrinkTo(long bytes) {
        for (int i = 0; i < shelves.size() && idleBytes > bytes; i++) {
            ArrayDeque<byte[]> shelf = shelves.get(i);
            while (idleBytes > bytes && !shelf.isEmpty()) {
                idleBytes -= shelf.removeFirst().length;
            }
        }
    }

    private static boolean isReusable(int size) {
        return size >= SMALLEST && size <= LARGEST && Integer.bitCount(size) == 1;
    }

    private ArrayDeque<byte[]> shelf(int size) {
        return shelves.get(Integer.numberOfTrailingZeros(size / SMALLEST));
    }
}
