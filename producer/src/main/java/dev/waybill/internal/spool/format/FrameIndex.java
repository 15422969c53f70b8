package dev.waybill.internal.spool.format;

import java.nio.ByteBuffer;

/** For each frame of an extent, in order: the index of its first record, its position, and when it was accepted. */
public final class FrameIndex {
    public static final int ENTRY_BYTES = Long.BYTES + Integer.BYTES + Long.BYTES;

    /** The entries, up to the position. */
    private ByteBuffer entries;

    public FrameIndex() {
        entries = ByteBuffer.allocate(ENTRY_BYTES);
    }

    public void add(long first, int position, long acceptedMs) {
        if (!entries.hasRemaining()) {
            entries = ByteBuffer.allocate(2 * entries.capacity()).put(entries.flip());
        }
        entries.putLong(first).putInt(position).putLong(acceptedMs);
    }

    public int size() {
        return entries.position() / ENTRY_BYTES;
    }

    /** The last entry that starts at or before this record, or -1. */
    public int find(long index) {
        int low = -1;
        int high = size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (first(middle) <= index) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    public long first(int entry) {
        return entries.getLong(entry * ENTRY_BYTES);
    }

    public int position(int entry) {
        return entries.getInt(entry * ENTRY_BYTES + Long.BYTES);
    }

    public long acceptedMs(int entry) {
        return entries.getLong(entry * ENTRY_BYTES + Long.BYTES + Integer.BYTES);
    }

    void writeTo(ByteBuffer out) {
        out.put(entries.array(), 0, entries.position());
    }
}
