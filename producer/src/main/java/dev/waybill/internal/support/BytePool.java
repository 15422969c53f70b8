package dev.waybill.internal.support;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;

/** Reuses arrays whose size is a power of two, so that steady sending makes no garbage. Thread-safe. */
public final class BytePool {
    private static final int SMALLEST = 1 << 8;
    public static final int LARGEST = 1 << 20;

    private final List<Shelf> shelves = new ArrayList<>();
    private final LongSupplier allowance;
    private long idleBytes;
    private long takes;

    /** Makes a pool that keeps no more idle bytes than {@code allowance} gives at the time. */
    public BytePool(LongSupplier allowance) {
        this.allowance = allowance;
        for (int size = SMALLEST; size <= LARGEST; size *= 2) {
            shelves.add(new Shelf());
        }
    }

    /** The smallest reusable size that holds {@code bytes}, or {@code bytes} itself if none does. */
    public static int roundUp(int bytes) {
        return bytes > LARGEST ? bytes : Math.max(SMALLEST, Integer.highestOneBit(bytes - 1) << 1);
    }

    /** Returns an array of exactly this size, with any content. */
    public byte[] take(int size) {
        synchronized (this) {
            if (isReusable(size)) {
                Shelf shelf = shelf(size);
                shelf.lastWanted = ++takes;
                if (!shelf.arrays.isEmpty()) {
                    idleBytes -= size;
                    return shelf.arrays.removeLast();
                }
            }
            shrinkTo(allowance.getAsLong());
        }
        return new byte[size];
    }

    /** Takes back an array that nothing reads or writes any more. */
    public void give(byte[] array) {
        if (isReusable(array.length)) {
            synchronized (this) {
                shelf(array.length).arrays.addLast(array);
                idleBytes += array.length;
                shrinkTo(allowance.getAsLong());
            }
        }
    }

    /** Leaves idle arrays to the collector until at most {@code bytes} are kept, first the sizes no longer in demand. */
    public synchronized void shrinkTo(long bytes) {
        while (idleBytes > bytes) {
            Shelf stalest = null;
            for (Shelf shelf : shelves) {
                if (!shelf.arrays.isEmpty() && (stalest == null || shelf.lastWanted < stalest.lastWanted)) {
                    stalest = shelf;
                }
            }
            idleBytes -= Objects.requireNonNull(stalest).arrays.removeFirst().length;
        }
    }

    private static boolean isReusable(int size) {
        return size >= SMALLEST && size <= LARGEST && Integer.bitCount(size) == 1;
    }

    private Shelf shelf(int size) {
        return shelves.get(Integer.numberOfTrailingZeros(size / SMALLEST));
    }

    private static final class Shelf {
        final ArrayDeque<byte[]> arrays = new ArrayDeque<>();
        long lastWanted;
    }
}
