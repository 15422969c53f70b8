package dev.waybill.cli.produce.input;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A movable view of some bytes, or of null. It is pointed at one line after another, so that none is copied. */
public final class Slice {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final byte[] NULL = {};

    private byte[] array = NULL;
    private int start;
    private int end;

    /** Points at {@code array} from {@code start} up to {@code end}. */
    public void set(byte[] array, int start, int end) {
        this.array = array;
        this.start = start;
        this.end = end;
    }

    /** Points at a whole array, or at null. */
    public void set(byte @Nullable [] whole) {
        set(whole == null ? NULL : whole, 0, whole == null ? 0 : whole.length);
    }

    /** Whether this stands for null, which differs from empty. */
    public boolean isNull() {
        return array == NULL;
    }

    /** The array that the bytes are in; an empty one for null. */
    public byte[] array() {
        return array;
    }

    /** The array that the bytes are in. */
    public byte @Nullable [] arrayOrNull() {
        return isNull() ? null : array;
    }

    /** The index of the first byte. */
    public int start() {
        return start;
    }

    /** The index after the last byte. */
    public int end() {
        return end;
    }

    /** The number of bytes. */
    public int length() {
        return end - start;
    }

    /** The bytes, in an array of their own. */
    public byte @Nullable [] copy() {
        return isNull() ? null : Arrays.copyOfRange(array, start, end);
    }

    /** Whether these are the same bytes. Null equals nothing. */
    public boolean holds(byte @Nullable [] other) {
        return other != null && !isNull() && Arrays.equals(array, start, end, other, 0, other.length);
    }

    /** Whether there is nothing but spaces, tabs and line ends. */
    public boolean isBlank() {
        for (int i = start; i < end; i++) {
            if (array[i] != ' ' && array[i] != '\t' && array[i] != '\r' && array[i] != '\n') {
                return false;
            }
        }
        return true;
    }

    /** Whether the bytes are valid UTF-8. It decodes in pieces, since they may be tens of megabytes. */
    public boolean isText() {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(array, start, length());
        CharBuffer scratch = CharBuffer.allocate(256);
        CoderResult result;
        do {
            result = decoder.decode(in, scratch.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }

    /** The index in {@link #array} of the first {@code needle} at or after {@code from}, or -1. */
    public int find(byte[] needle, int from) {
        return find(array, from, end, needle);
    }

    static int find(byte[] bytes, int from, int to, byte[] needle) {
        int lastStart = to - needle.length;
        int at = find(bytes, from, lastStart + 1, needle[0]);
        while (at >= 0
                && needle.length > 1
                && !Arrays.equals(bytes, at, at + needle.length, needle, 0, needle.length)) {
            at = find(bytes, at + 1, lastStart + 1, needle[0]);
        }
        return at;
    }

    /** Looks at eight bytes a step: XOR makes a match zero, and subtracting one sets the top bit of a zero byte. */
    static int find(byte[] bytes, int from, int to, byte wanted) {
        long pattern = (wanted & 0xffL) * LOW_BITS;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long difference = (long) WORD.get(bytes, at) ^ pattern;
            long zeroes = (difference - LOW_BITS) & ~difference & HIGH_BITS;
            if (zeroes != 0) {
                return at + Long.numberOfTrailingZeros(zeroes) / Byte.SIZE;
            }
        }
        for (; at < to; at++) {
            if (bytes[at] == wanted) {
                return at;
            }
        }
        return -1;
    }
}
