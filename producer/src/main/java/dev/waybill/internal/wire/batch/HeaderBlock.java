package dev.waybill.internal.wire.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** One record's headers in wire form. It can be cleared and filled again, so that a writer allocates nothing. */
public final class HeaderBlock {
    private static final byte[] NO_BYTES = {};
    private static final HeaderBlock NONE = new HeaderBlock();

    private byte[] bytes = NO_BYTES;
    private int length;
    private int count;

    /** Encodes the headers. The result must not be changed. */
    public static HeaderBlock of(Header[] headers) {
        if (headers.length == 0) {
            return NONE;
        }
        HeaderBlock block = new HeaderBlock();
        for (Header header : headers) {
            byte[] name = header.key().getBytes(UTF_8);
            byte[] value = header.value();
            block.add(name, 0, name.length, value, 0, Fields.lengthOf(value));
        }
        return block;
    }

    /** Reads the count and the headers that fill the rest of {@code record}. */
    static HeaderBlock read(ByteBuffer record) {
        int count = (int) Varints.read(record);
        if (count == 0) {
            return NONE;
        }
        HeaderBlock block = new HeaderBlock();
        block.count = count;
        block.length = record.remaining();
        block.bytes = new byte[block.length];
        record.get(block.bytes);
        return block;
    }

    /** Adds a header. A null value has length -1. */
    public void add(
            byte[] name, int nameOffset, int nameLength, byte @Nullable [] value, int valueOffset, int valueLength) {
        int needed = Math.toIntExact(length + Fields.size(nameLength) + Fields.size(valueLength));
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(needed, 2 * length));
        }
        length = Fields.write(bytes, length, name, nameOffset, nameLength);
        length = Fields.write(bytes, length, value, valueOffset, valueLength);
        count++;
    }

    public void clear() {
        length = 0;
        count = 0;
    }

    /** Copies the headers out. */
    public List<Header> toList() {
        List<Header> headers = new ArrayList<>(count);
        ByteBuffer in = ByteBuffer.wrap(bytes, 0, length);
        while (in.hasRemaining()) {
            String name = new String(Objects.requireNonNull(Fields.read(in)), UTF_8);
            headers.add(new CopiedHeader(name, Fields.read(in)));
        }
        return headers;
    }

    int size() {
        return Varints.size(count) + length;
    }

    int writeTo(byte[] to, int at) {
        int start = Varints.write(to, at, count);
        if (length > 0) {
            System.arraycopy(bytes, 0, to, start, length);
        }
        return start + length;
    }

    @SuppressWarnings("ArrayRecordComponent") // Kafka's interface hands out the array, and nothing compares these.
    private record CopiedHeader(String key, byte @Nullable [] value) implements Header {}
}
