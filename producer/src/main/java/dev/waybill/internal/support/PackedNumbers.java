package dev.waybill.internal.support;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A list of numbers in a pooled array, written by one thread and then read in the same order by another. Reading it is
 * one pass over adjacent memory, where an object for each record would cost the reader a cache miss for each.
 */
public final class PackedNumbers {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /** Too small for the pool, so that a batch of a few records costs little. */
    private static final int FIRST_BYTES = 96;

    private final BytePool pool;
    private byte[] bytes;
    private int end;
    private int readAt;

    public PackedNumbers(BytePool pool) {
        this.pool = pool;
        this.bytes = new byte[FIRST_BYTES];
    }

    /** Makes room for the next few numbers, so that adding them cannot fail halfway. */
    public void ensure(int moreBytes) {
        if (end + moreBytes > bytes.length) {
            SlowPath.run(PackedNumbers::grow, this);
        }
    }

    private void grow() {
        byte[] larger = pool.take(BytePool.roundUp(bytes.length + bytes.length / 2));
        System.arraycopy(bytes, 0, larger, 0, end);
        pool.give(bytes);
        bytes = larger;
    }

    public void addInt(int value) {
        INT.set(bytes, end, value);
        end += Integer.BYTES;
    }

    public void addLong(long value) {
        LONG.set(bytes, end, value);
        end += Long.BYTES;
    }

    public boolean hasNext() {
        return readAt < end;
    }

    public int nextInt() {
        int value = (int) INT.get(bytes, readAt);
        readAt += Integer.BYTES;
        return value;
    }

    public long nextLong() {
        long value = (long) LONG.get(bytes, readAt);
        readAt += Long.BYTES;
        return value;
    }

    /** Gives the array back. Nothing may be added or read after this. */
    public void release() {
        pool.give(bytes);
    }
}
