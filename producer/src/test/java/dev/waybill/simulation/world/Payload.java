package dev.waybill.simulation.world;

import java.nio.ByteBuffer;

/** The value of a simulated record. It carries the record's number, and the rest follows from that and its size. */
public final class Payload {
    public static final int MIN_BYTES = Integer.BYTES + 1;

    private Payload() {}

    /**
     * Makes a value.
     *
     * @param invalid whether brokers refuse this record, as they do one without a key on a compacted topic
     */
    public static byte[] of(int id, int size, boolean invalid) {
        byte[] value = new byte[size];
        ByteBuffer.wrap(value).putInt(id).put((byte) (invalid ? 1 : 0));
        // Half is noise and half is zeros, so that compression saves something but not everything.
        int noise = id;
        for (int i = MIN_BYTES; i < size / 2; i++) {
            noise = noise * 1_664_525 + 1_013_904_223;
            value[i] = (byte) (noise >>> 24);
        }
        return value;
    }

    public static int id(ByteBuffer value) {
        return value.getInt(value.position());
    }

    public static boolean isInvalid(ByteBuffer value) {
        return value.get(value.position() + Integer.BYTES) != 0;
    }

    public static boolean isIntact(ByteBuffer value) {
        return value.remaining() >= MIN_BYTES
                && value.equals(ByteBuffer.wrap(of(id(value), value.remaining(), isInvalid(value))));
    }
}
