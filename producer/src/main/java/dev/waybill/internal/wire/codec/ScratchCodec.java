package dev.waybill.internal.wire.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** A codec that compresses into an array that it keeps. */
abstract class ScratchCodec implements Codec {
    private final Compression compression;
    private byte[] scratch = new byte[0];

    ScratchCodec(Compression compression) {
        this.compression = compression;
    }

    /** The room that {@link #shrink} needs for this many bytes. */
    abstract int roomFor(int length);

    /** Compresses to the start of {@code out}. It may give up, returning {@code length}, once nothing can be saved. */
    abstract int shrink(byte[] bytes, int offset, int length, byte[] out) throws IOException;

    /** Fills {@code plain} and returns the number of bytes recovered. */
    abstract int expand(byte[] bytes, int offset, int length, byte[] plain) throws IOException;

    @Override
    public final @Nullable ByteBuffer compress(byte[] bytes, int offset, int length) {
        int room = roomFor(length);
        if (scratch.length < room) {
            // With some to spare, since batches tend to grow a little at a time.
            scratch = new byte[Math.max(room, room + room / 4)];
        }
        try {
            int compressedLength = shrink(bytes, offset, length, scratch);
            return compressedLength < length ? ByteBuffer.wrap(scratch, 0, compressedLength) : null;
        } catch (IOException e) {
            throw new KafkaException("Could not compress a batch with " + compression, e);
        }
    }

    @Override
    public final byte[] decompress(byte[] bytes, int offset, int length, int plainLength) {
        byte[] plain = new byte[plainLength];
        try {
            int recovered = expand(bytes, offset, length, plain);
            if (recovered != plainLength) {
                throw new IOException("It held " + recovered + " bytes instead of " + plainLength);
            }
            return plain;
        } catch (IOException e) {
            throw new KafkaException("Could not decompress a batch with " + compression, e);
        }
    }

    @Override
    public void close() {}
}
