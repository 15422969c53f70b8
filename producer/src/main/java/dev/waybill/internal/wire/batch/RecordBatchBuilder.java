package dev.waybill.internal.wire.batch;

import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One record batch in its final wire form. Records are encoded once, where they will be sent from; the header is filled
 * in at each attempt. It is used by one thread at a time: a sender, then a compressor, then the network thread.
 */
public final class RecordBatchBuilder {
    public static final int HEADER_BYTES = 61;

    /** The widest that a record's length, attributes, timestamp delta and offset delta can be. */
    static final int MAX_RECORD_PREFIX = 5 + 1 + 10 + 5;

    private static final int LENGTH_END = 12;
    private static final int CRC_AT = 17;
    private static final int CRC_END = 21;
    private static final byte MAGIC = 2;
    private static final int TRANSACTIONAL = 1 << 4;
    private static final byte[] DETACHED = {};

    private byte[] bytes;
    private int size = HEADER_BYTES;
    private int count;
    private long baseTimestampMs;
    private long maxTimestampMs;
    private int largestRecord;
    private Compression compression = Compression.NONE;
    private int savedBytes;

    /** Starts an empty batch in {@code bytes}, whatever they hold. */
    public RecordBatchBuilder(byte[] bytes) {
        this.bytes = bytes;
    }

    /** The most that a record can add to a batch. A null key or value has length -1. */
    public static long maxRecordSize(int keyLength, int valueLength, HeaderBlock headers) {
        return MAX_RECORD_PREFIX + fieldsSize(keyLength, valueLength, headers);
    }

    private static long fieldsSize(int keyLength, int valueLength, HeaderBlock headers) {
        return Fields.size(keyLength) + Fields.size(valueLength) + headers.size();
    }

    /** Appends a record, for which the caller has made sure of {@link #maxRecordSize} bytes of room. */
    public void append(
            long timestampMs,
            byte @Nullable [] key,
            int keyOffset,
            int keyLength,
            byte @Nullable [] value,
            int valueOffset,
            int valueLength,
            HeaderBlock headers) {
        append(count, timestampMs, key, keyOffset, keyLength, value, valueOffset, valueLength, headers);
    }

    /** As the other, for records that will not be sent as they are, whose offset delta is free to hold something else. */
    public void append(
            int offsetDelta,
            long timestampMs,
            byte @Nullable [] key,
            int keyOffset,
            int keyLength,
            byte @Nullable [] value,
            int valueOffset,
            int valueLength,
            HeaderBlock headers) {
        byte[] to = bytes;
        int at = beginRecord(timestampMs, offsetDelta, fieldsSize(keyLength, valueLength, headers));
        at = Fields.write(to, at, key, keyOffset, keyLength);
        at = Fields.write(to, at, value, valueOffset, valueLength);
        endRecord(headers.writeTo(to, at));
    }

    /** Appends a record whose key, value and headers are in wire form already. */
    void appendEncoded(long timestampMs, int offsetDelta, byte[] fields, int offset, int length) {
        int at = beginRecord(timestampMs, offsetDelta, length);
        System.arraycopy(fields, offset, bytes, at, length);
        endRecord(at + length);
    }

    /** Writes what precedes the key, and returns the position after it. */
    private int beginRecord(long timestampMs, int offsetDelta, long fieldsBytes) {
        if (count == 0) {
            baseTimestampMs = timestampMs;
        }
        maxTimestampMs = Math.max(maxTimestampMs, timestampMs);
        long timestampDelta = timestampMs - baseTimestampMs;
        byte[] to = bytes;
        int at = Varints.write(to, size, 1 + Varints.size(timestampDelta) + Varints.size(offsetDelta) + fieldsBytes);
        to[at++] = 0;
        at = Varints.write(to, at, timestampDelta);
        return Varints.write(to, at, offsetDelta);
    }

    private void endRecord(int end) {
        largestRecord = Math.max(largestRecord, end - size);
        size = end;
        count++;
    }

    /** A view of the records, which must not be compressed. */
    public EncodedRecords encoded() {
        return new EncodedRecords(ByteBuffer.wrap(bytes, HEADER_BYTES, size - HEADER_BYTES), count, baseTimestampMs);
    }

    public void append(SerializedRecord record) {
        byte[] key = record.key();
        byte[] value = record.value();
        append(record.timestampMs(), key, 0, Fields.lengthOf(key), value, 0, Fields.lengthOf(value), record.headers());
    }

    /**
     * The records as the codec compresses them, or null if that would not make them smaller. The block is only read.
     */
    public @Nullable ByteBuffer compressedBy(Codec codec) {
        return codec.compress(bytes, HEADER_BYTES, size - HEADER_BYTES);
    }

    /** Puts what {@link #compressedBy} returned in the records' place. Nothing is appended after. */
    public void replaceRecords(Compression kind, ByteBuffer compressed) {
        compression = kind;
        savedBytes = size - HEADER_BYTES - compressed.remaining();
        size -= savedBytes;
        compressed.get(bytes, HEADER_BYTES, compressed.remaining());
    }

    /** Fills in the header and returns the whole batch, as a view of the block's own array. */
    public ByteBuffer stamp(ProducerId producer, int baseSequence, boolean transactional) {
        ByteBuffer batch = ByteBuffer.wrap(bytes, 0, size)
                .putLong(0) // The base offset and the leader epoch below are the broker's to set.
                .putInt(size - LENGTH_END)
                .putInt(-1)
                .put(MAGIC)
                .position(CRC_END)
                .putShort((short) (compression.id() | (transactional ? TRANSACTIONAL : 0)))
                .putInt(count - 1)
                .putLong(baseTimestampMs)
                .putLong(maxTimestampMs)
                .putLong(producer.id())
                .putShort(producer.epoch())
                .putInt(baseSequence)
                .putInt(count);
        CRC32C crc = new CRC32C();
        crc.update(bytes, CRC_END, size - CRC_END);
        return batch.putInt(CRC_AT, (int) crc.getValue()).rewind();
    }

    /** Copies the records out again, in order. */
    public List<SerializedRecord> records() {
        ByteBuffer in = plainRecords();
        List<SerializedRecord> records = new ArrayList<>(count);
        while (in.hasRemaining()) {
            int length = (int) Varints.read(in);
            ByteBuffer record = in.slice(in.position(), length).position(1);
            in.position(in.position() + length);
            long timestampMs = baseTimestampMs + Varints.read(record);
            long unusedOffsetDelta = Varints.read(record);
            records.add(new SerializedRecord(
                    timestampMs, Fields.read(record), Fields.read(record), HeaderBlock.read(record)));
        }
        return records;
    }

    private ByteBuffer plainRecords() {
        if (compression == Compression.NONE) {
            return ByteBuffer.wrap(bytes, HEADER_BYTES, size - HEADER_BYTES);
        }
        // Any level reads what any other wrote, and every codec has a level 1.
        try (Codec codec = compression.newCodec(1)) {
            return ByteBuffer.wrap(
                    codec.decompress(bytes, HEADER_BYTES, size - HEADER_BYTES, plainSize() - HEADER_BYTES));
        }
    }

    /** Moves the batch into another array, which must hold it, and returns the one it leaves. */
    public byte[] moveTo(byte[] other) {
        byte[] left = bytes;
        System.arraycopy(left, 0, other, 0, size);
        bytes = other;
        return left;
    }

    /** A batch of the same records that shares nothing with this one. */
    public RecordBatchBuilder copy() {
        RecordBatchBuilder copy = new RecordBatchBuilder(Arrays.copyOf(bytes, size));
        copy.size = size;
        copy.count = count;
        copy.baseTimestampMs = baseTimestampMs;
        copy.maxTimestampMs = maxTimestampMs;
        copy.largestRecord = largestRecord;
        copy.compression = compression;
        copy.savedBytes = savedBytes;
        return copy;
    }

    /** Gives up the array, after which the block can only be asked for its figures. */
    public byte[] detach() {
        byte[] left = bytes;
        bytes = DETACHED;
        return left;
    }

    public int capacity() {
        return bytes.length;
    }

    /** The size on the wire, header included. */
    public int size() {
        return size;
    }

    /** The size before compression, header included. */
    public int plainSize() {
        return size + savedBytes;
    }

    public int count() {
        return count;
    }

    public long maxTimestampMs() {
        return maxTimestampMs;
    }

    public int largestRecord() {
        return largestRecord;
    }
}
