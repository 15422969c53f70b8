package dev.waybill.schema.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import org.apache.avro.io.BinaryData;

/** Avro's encoding of primitives, into a buffer whose bytes can still be moved. */
final class Binary {
    private Binary() {}

    static void writeLong(long value, RecordBuffer out) throws Mismatch {
        out.setSize(out.size() + BinaryData.encodeLong(value, out.room(10), out.size()));
    }

    static void writeBoolean(boolean value, RecordBuffer out) throws Mismatch {
        out.setSize(out.size() + BinaryData.encodeBoolean(value, out.room(1), out.size()));
    }

    static void writeFloat(float value, RecordBuffer out) throws Mismatch {
        out.setSize(out.size() + BinaryData.encodeFloat(value, out.room(4), out.size()));
    }

    static void writeDouble(double value, RecordBuffer out) throws Mismatch {
        out.setSize(out.size() + BinaryData.encodeDouble(value, out.room(8), out.size()));
    }

    static void writeBytes(byte[] value, RecordBuffer out) throws Mismatch {
        writeLong(value.length, out);
        out.append(value);
    }

    static void writeString(String value, RecordBuffer out) throws Mismatch {
        writeBytes(value.getBytes(UTF_8), out);
    }

    /** Starts an array or a map, with one byte for a count that is not known yet, and returns that byte's place. */
    static int startBlock(RecordBuffer out) throws Mismatch {
        writeLong(0, out);
        return out.size() - 1;
    }

    /** Fills in the count and ends the array or map. An empty one is the zero that is there already. */
    static void endBlock(int start, int count, RecordBuffer out) throws Mismatch {
        if (count == 0) {
            return;
        }
        if (count < 64) {
            BinaryData.encodeLong(count, out.room(0), start);
        } else {
            byte[] items = out.cut(start + 1);
            out.setSize(start);
            writeLong(count, out);
            out.append(items);
        }
        writeLong(0, out);
    }
}
