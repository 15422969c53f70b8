package dev.waybill.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Writes the primitive types of Kafka's protocol. Record batches are spliced in by reference rather than copied. */
public final class WireWriter {
    private record Splice(int position, ByteBuffer bytes) {}

    private final boolean flexible;
    private final List<Splice> splices = new ArrayList<>();
    private ByteBuffer buffer = ByteBuffer.allocate(256);
    private int splicedBytes;

    WireWriter(boolean flexible) {
        this.flexible = flexible;
        buffer.putInt(0); // The frame's length, known last.
    }

    void bool(boolean value) {
        int8(value ? 1 : 0);
    }

    void int8(int value) {
        room(Byte.BYTES).put((byte) value);
    }

    void int16(short value) {
        room(Short.BYTES).putShort(value);
    }

    void int32(int value) {
        room(Integer.BYTES).putInt(value);
    }

    void int64(long value) {
        room(Long.BYTES).putLong(value);
    }

    void uuid(Uuid value) {
        int64(value.getMostSignificantBits());
        int64(value.getLeastSignificantBits());
    }

    void string(@Nullable String value) {
        if (value == null && flexible) {
            length(-1);
        } else if (value == null) {
            int16((short) -1);
        } else if (flexible) {
            bytes(value.getBytes(UTF_8));
        } else {
            classicString(value);
        }
    }

    /** A string with a 16-bit length, which the request header keeps even in flexible versions. */
    void classicString(String value) {
        byte[] utf8 = value.getBytes(UTF_8);
        if (utf8.length > Short.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "Kafka's protocol allows " + Short.MAX_VALUE + " bytes in a name, not " + utf8.length);
        }
        int16((short) utf8.length);
        room(utf8.length).put(utf8);
    }

    void bytes(byte[] value) {
        length(value.length);
        room(value.length).put(value);
    }

    /** Writes the remaining bytes of {@code batch} by reference, leaving its position alone. */
    void records(ByteBuffer batch) {
        length(batch.remaining());
        splices.add(new Splice(buffer.position(), batch.duplicate()));
        splicedBytes = Math.addExact(splicedBytes, batch.remaining());
    }

    <T> void array(Collection<T> elements, Consumer<T> writeElement) {
        length(elements.size());
        elements.forEach(writeElement);
    }

    /** Writes an array of structures, ending each one. */
    <T> void structs(Collection<T> elements, Consumer<T> writeFields) {
        length(elements.size());
        for (T element : elements) {
            writeFields.accept(element);
            endStruct();
        }
    }

    /** Ends a structure. A producer sends no tagged fields. */
    void endStruct() {
        if (flexible) {
            int8(0);
        }
    }

    /** The whole frame, length included, as the pieces of a gathering write. */
    ByteBuffer[] toFrame() {
        buffer.putInt(0, Math.addExact(buffer.position() - Integer.BYTES, splicedBytes));
        ByteBuffer[] pieces = new ByteBuffer[2 * splices.size() + 1];
        int next = 0;
        int from = 0;
        for (Splice splice : splices) {
            pieces[next++] = buffer.slice(from, splice.position - from);
            pieces[next++] = splice.bytes;
            from = splice.position;
        }
        pieces[next] = buffer.slice(from, buffer.position() - from);
        return pieces;
    }

    /** In flexible versions, an unsigned varint of the length plus one, so that zero means null. */
    private void length(int length) {
        if (!flexible) {
            int32(length);
            return;
        }
        int rest = length + 1;
        for (; rest >= 0x80; rest >>>= 7) {
            int8(rest | 0x80);
        }
        int8(rest);
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
        }
        return buffer;
    }
}
