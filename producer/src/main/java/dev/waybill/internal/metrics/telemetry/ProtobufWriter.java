package dev.waybill.internal.metrics.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Writes one Protocol Buffers message, with the three wire types that OpenTelemetry's metrics need. */
final class ProtobufWriter {
    private static final int VARINT = 0;
    private static final int FIXED_64 = 1;
    private static final int LENGTH_DELIMITED = 2;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    /** For a number, an enum or a flag that is not negative. */
    ProtobufWriter varint(int field, int value) {
        tag(field, VARINT);
        unsigned(value);
        return this;
    }

    ProtobufWriter fixed64(int field, long value) {
        tag(field, FIXED_64);
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            out.write((int) (value >>> shift));
        }
        return this;
    }

    ProtobufWriter string(int field, String value) {
        return bytes(field, value.getBytes(UTF_8));
    }

    ProtobufWriter message(int field, ProtobufWriter value) {
        return bytes(field, value.toByteArray());
    }

    byte[] toByteArray() {
        return out.toByteArray();
    }

    private ProtobufWriter bytes(int field, byte[] value) {
        tag(field, LENGTH_DELIMITED);
        unsigned(value.length);
        out.writeBytes(value);
        return this;
    }

    private void tag(int field, int wireType) {
        unsigned((field << 3) | wireType);
    }

    private void unsigned(int value) {
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            out.write(rest | 0x80);
        }
        out.write(rest);
    }
}
