package dev.waybill.schema.internal.json;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The bytes of the record being written. It is used again for each record. */
public final class RecordBuffer {
    // Defaults can make a record any number of times larger than its input.
    private static final long MOST_ADDED = 64L << 20;

    private byte[] bytes = new byte[1024];
    private int size;
    private long limit;

    /** Empties the buffer and writes the magic byte and the schema's id. */
    public void start(int schemaId, int inputLength) {
        ByteBuffer.wrap(bytes).put((byte) 0).putInt(schemaId);
        size = 5;
        limit = Math.min(MOST_ADDED + 4L * inputLength, Integer.MAX_VALUE - 16);
    }

    public int size() {
        return size;
    }

    /** Drops the bytes after {@code size}, or takes in those that were put into {@link #room}. */
    public void setSize(int size) {
        this.size = size;
    }

    /** The array, with room for {@code count} more bytes after {@link #size}. */
    public byte[] room(int count) throws Mismatch {
        if (count > bytes.length - size) {
            long needed = (long) size + count;
            if (needed > limit) {
                throw Mismatch.ofRecord("too large once encoded: over " + limit + " bytes");
            }
            bytes = Arrays.copyOf(bytes, (int) Math.min(limit, Math.max(needed, 2L * bytes.length)));
        }
        return bytes;
    }

    public void append(byte[] source) throws Mismatch {
        append(source, 0, source.length);
    }

    public void append(byte[] source, int start, int end) throws Mismatch {
        System.arraycopy(source, start, room(end - start), size, end - start);
        size += end - start;
    }

    /** Removes the bytes from {@code start} on, and returns them. */
    public byte[] cut(int start) {
        byte[] tail = Arrays.copyOfRange(bytes, start, size);
        size = start;
        return tail;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }
}
