package dev.waybill.internal.wire.batch;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keys, values and header parts: a length, then that many bytes. A length of -1 is a null field. */
public final class Fields {
    private Fields() {}

    /** The length that stands for this array. */
    public static int lengthOf(byte @Nullable [] field) {
        return field == null ? -1 : field.length;
    }

    /** A range as an array of its own. */
    public static byte @Nullable [] copy(byte @Nullable [] field, int offset, int length) {
        return field == null ? null : Arrays.copyOfRange(field, offset, offset + length);
    }

    static long size(int length) {
        return (long) Varints.size(length) + Math.max(0, length);
    }

    /** Writes a field and returns the position after it. */
    static int write(byte[] to, int at, byte @Nullable [] field, int offset, int length) {
        int start = Varints.write(to, at, length);
        if (field == null) {
            return start;
        }
        System.arraycopy(field, offset, to, start, length);
        return start + length;
    }

    static byte @Nullable [] read(ByteBuffer from) {
        int length = (int) Varints.read(from);
        if (length < 0) {
            return null;
        }
        byte[] field = new byte[length];
        from.get(field);
        return field;
    }
}
