package dev.waybill.internal.support;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Reuses arrays of a few sizes, so that steady sending makes no garbage. Thread-safe and lock-free.
 *
 * <p>The sizes are powers of two, the large ones less room for an array's header. G1's regions are powers of two as
 * well, and it gives whole regions to any object above half of one: 512 KiB and a header would take 1 MiB of a small
 * heap, and so twice what {@code buffer.memory} counts.
 */
public final class BytePool {
    private static final int SMALLEST = 1 << 8;
    private static final int HEADER_BYTES = 32;

    /** Below this, what a region can waste on an array is too little to matter. */
    private static final int SMALLEST_WITH_HEADER = 1 << 17;

    public static final int LARGEST = (1 << 20) - HEADER_BYTES;

    private final List<SizeClass> classes = new ArrayList<>();
    private final LongSupplier allowance;
    private final AtomicLong idleBytes = new AtomicLong();
    private final AtomicLong takes = new AtomicLong();

    /** Makes a pool that keeps no more idle bytes than {@code allowance} gives at the time. */
    public BytePool(LongSupplier allowance) {
        this.allowance = allowance;
        for (int size = SMALLEST; size / 2 < LARGEST; size *= 2) {
            classes.add(new SizeClass());
        }
    }

    /** The smallest reusable size that holds {@code bytes}, or {@code bytes} itself if none does. */
    public static int roundUp(int bytes) {
        if (bytes > LARGEST) {
            return bytes;
        }
        int power = powerFor(bytes);
        return bytes <= sizeOf(power) ? sizeOf(power) : sizeOf(2 * power);
    }

    /** A limit on an array's size, lowered by a few bytes if it would just miss a reusable size. */
    public static int fit(int limitBytes) {
        return limitBytes > LARGEST + HEADER_BYTES ? limitBytes : Math.min(limitBytes, sizeOf(powerFor(limitBytes)));
    }

    private static int powerFor(int bytes) {
        return Math.max(SMALLEST, Integer.highestOneBit(bytes - 1) << 1);
    }

    private static int sizeOf(int power) {
        return power < SMALLEST_WITH_HEADER ? power : power - HEADER_BYTES;
    }

    /** Returns an array of exactly this size, with any content. */
    public byte[] take(int size) {
        if (isReusable(size)) {
            SizeClass sizeClass = classOf(size);
            sizeClass.lastWanted = takes.incrementAndGet();
            byte[] idle = sizeClass.arrays.pollLast();
            if (idle != null) {
                idleBytes.addAndGet(-size);
                return idle;
            }
        }
        shrinkTo(allowance.getAsLong());
        return new byte[size];
    }

    /** Takes back an array that nothing reads or writes any more. */
    public void give(byte[] array) {
        if (isReusable(array.length)) {
            classOf(array.length).arrays.addLast(array);
            idleBytes.addAndGet(array.length);
            shrinkTo(allowance.getAsLong());
        }
    }

    /** Leaves idle arrays to the collector until at most {@code bytes} are kept, first the sizes no longer in demand. */
    public void shrinkTo(long bytes) {
        while (idleBytes.get() > bytes) {
            SizeClass stalest = null;
            for (SizeClass sizeClass : classes) {
                if (!sizeClass.arrays.isEmpty() && (stalest == null || sizeClass.lastWanted < stalest.lastWanted)) {
                    stalest = sizeClass;
                }
            }
            byte[] dropped = stalest == null ? null : stalest.arrays.pollFirst();
            if (dropped == null) {
                return;
            }
            idleBytes.addAndGet(-dropped.length);
        }
    }

    private static boolean isReusable(int size) {
        return size <= LARGEST && size == sizeOf(powerFor(size));
    }

    private SizeClass classOf(int size) {
        return classes.get(Integer.numberOfTrailingZeros(powerFor(size) / SMALLEST));
    }

    private static final class SizeClass {
        final Deque<byte[]> arrays = new ConcurrentLinkedDeque<>();
        volatile long lastWanted;
    }
}
