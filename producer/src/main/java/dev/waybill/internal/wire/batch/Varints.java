package dev.waybill.internal.wire.batch;

import java.nio.ByteBuffer;

/** The zigzag numbers inside records, which differ from the unsigned ones of requests. */
final class Varints {
    private Varints() {}

    static int size(long value) {
        long zigzag = (value << 1) ^ (value >> 63);
        return (70 - Long.numberOfLeadingZeros(zigzag | 1)) / 7;
    }

    /** Writes a number and returns the position after it. */
    static int write(byte[] to, int at, long value) {
        long zigzag = (value << 1) ^ (value >> 63);
        // Nearly every number in a record is this small, and setting up the loop costs more than writing it.
        if (zigzag >>> 7 == 0) {
            to[at] = (byte) zigzag;
            return at + 1;
        }
        if (zigzag >>> 14 == 0) {
            to[at] = (byte) (zigzag | 0x80);
            to[at + 1] = (byte) (zigzag >>> 7);
            return at + 2;
        }
        int next = at;
        while ((zigzag & ~0x7fL) != 0) {
            to[next++] = (byte) (zigzag | 0x80);
            zigzag >>>= 7;
        }
        to[next] = (byte) zigzag;
        return next + 1;
    }

    static long read(ByteBuffer from) {
        long zigzag = 0;
        byte next;
        int shift = 0;
        do {
            next = from.get();
            zigzag |= (next & 0x7fL) << shift;
            shift += 7;
        } while (next < 0);
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }
}
