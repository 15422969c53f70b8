package dev.waybill.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.model.Endpoint;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * Reads the primitive types of Kafka's protocol from bytes that may be anything. Every length and count is checked
 * against the bytes that remain before memory is taken for it, and every fault is a {@link MalformedReplyException}.
 */
public final class WireReader {
    /** Reads one tagged field from a reader that ends where the field does. */
    interface TagReader {
        void read(int tag, WireReader field);
    }

    private static final int MAX_PORT = 65_535;

    private final ByteBuffer buffer;
    private final boolean flexible;

    WireReader(ByteBuffer buffer, boolean flexible) {
        this.buffer = buffer;
        this.flexible = flexible;
    }

    /** Goes on from the same place in the encoding that came before flexible versions. */
    WireReader classic() {
        return new WireReader(buffer, false);
    }

    int remaining() {
        return buffer.remaining();
    }

    void skip(int bytes) {
        need(bytes).position(buffer.position() + bytes);
    }

    byte int8() {
        return need(Byte.BYTES).get();
    }

    short int16() {
        return need(Short.BYTES).getShort();
    }

    int int32() {
        return need(Integer.BYTES).getInt();
    }

    long int64() {
        return need(Long.BYTES).getLong();
    }

    Uuid uuid() {
        return new Uuid(int64(), int64());
    }

    ErrorCode error() {
        return ErrorCode.of(int16());
    }

    /** A broker's id, host, port and rack. */
    Endpoint endpoint() {
        return checked(new Endpoint(int32(), string(), int32(), nullableString()));
    }

    static Endpoint checked(Endpoint broker) {
        if (broker.nodeId() < 0 || broker.port() < 0 || broker.port() > MAX_PORT) {
            throw new MalformedReplyException(
                    "it names an impossible broker, with id " + broker.nodeId() + " and port " + broker.port());
        }
        return broker;
    }

    String string() {
        String value = nullableString();
        if (value == null) {
            throw new MalformedReplyException("a name that is required is null");
        }
        return value;
    }

    @Nullable
    String nullableString() {
        int length = flexible ? unsignedVarint() - 1 : int16();
        return length == -1 ? null : new String(take(length), UTF_8);
    }

    byte[] bytes() {
        return take(length());
    }

    /** A view of the bytes that follow, which is empty if they are null. */
    ByteBuffer nullableBytes() {
        int length = Math.max(0, length());
        skip(length);
        return buffer.slice(buffer.position() - length, length);
    }

    /** As {@link #count}, where a null array counts as empty. */
    int nullableCount() {
        return plausible(Math.max(0, length()));
    }

    /** The number of elements in the array that follows. */
    int count() {
        return plausible(length());
    }

    <T> List<T> array(Supplier<T> readElement) {
        int count = count();
        // Grown as elements prove to be there, since the count alone is only a claim.
        List<T> elements = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            elements.add(readElement.get());
        }
        return List.copyOf(elements);
    }

    /** Reads an array of structures whose tagged fields are of no interest. */
    <T> List<T> structs(Supplier<T> readFields) {
        return array(() -> {
            T element = readFields.get();
            endStruct();
            return element;
        });
    }

    /** Like {@link #structs}, for a caller that gathers what it needs as it goes. */
    void eachStruct(Runnable readFields) {
        for (int left = count(); left > 0; left--) {
            readFields.run();
            endStruct();
        }
    }

    /** Ends a structure, skipping its tagged fields. */
    void endStruct() {
        for (int left = tagCount(); left > 0; left--) {
            unsignedVarint();
            skip(unsignedVarint());
        }
    }

    /** Ends a structure, offering each of its tagged fields to {@code tags}. */
    void endStruct(TagReader tags) {
        for (int left = tagCount(); left > 0; left--) {
            int tag = unsignedVarint();
            int size = unsignedVarint();
            skip(size);
            tags.read(tag, new WireReader(buffer.slice(buffer.position() - size, size), true));
        }
    }

    private int tagCount() {
        return flexible ? plausible(unsignedVarint()) : 0;
    }

    private int length() {
        return flexible ? unsignedVarint() - 1 : int32();
    }

    private int plausible(int count) {
        if (count < 0 || count > buffer.remaining()) {
            throw new MalformedReplyException(
                    "it has an absurd count of " + count + " with " + buffer.remaining() + " bytes left");
        }
        return count;
    }

    private int unsignedVarint() {
        long value = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte next = need(1).get();
            value |= (long) (next & 0x7f) << shift;
            if (next >= 0 && value <= Integer.MAX_VALUE) {
                return (int) value;
            }
        }
        throw new MalformedReplyException("it has an absurd length or count, of more than 31 bits");
    }

    private byte[] take(int length) {
        need(length);
        byte[] bytes = new byte[length];
        buffer.get(bytes);
        return bytes;
    }

    private ByteBuffer need(int bytes) {
        if (bytes < 0) {
            throw new MalformedReplyException("it has an absurd length of " + bytes);
        }
        if (bytes > buffer.remaining()) {
            throw new MalformedReplyException(
                    "it is truncated: a field needs " + bytes + " bytes and " + buffer.remaining() + " are left");
        }
        return buffer;
    }
}
