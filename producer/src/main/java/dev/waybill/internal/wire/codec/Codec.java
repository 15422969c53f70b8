package dev.waybill.internal.wire.codec;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Compresses the records of one batch after another, reusing its state. For one thread at a time. */
public interface Codec extends AutoCloseable {
    /**
     * Compresses a range of bytes, which it only reads.
     *
     * @return a view that is valid until the codec is used again, or null if the result would not be smaller
     */
    @Nullable
    ByteBuffer compress(byte[] bytes, int offset, int length);

    /**
     * Undoes {@link #compress} into a new array, so that a refused batch can be split. It reads what a codec of
     * this kind wrote, and is not meant for bytes from elsewhere.
     */
    byte[] decompress(byte[] bytes, int offset, int length, int plainLength);

    /** Frees native memory. The codec must not be used again. */
    @Override
    void close();
}
