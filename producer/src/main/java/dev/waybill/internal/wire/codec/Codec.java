package dev.waybill.internal.wire.codec;

/** Compresses the records of one batch after another, reusing its state. For one thread at a time. */
public interface Codec extends AutoCloseable {
    /** The number that names this codec in a batch's attributes. */
    int id();

    /**
     * Replaces a range of bytes with its compressed form, from the same offset.
     *
     * @return the new length, or -1 with the range untouched if it would not be smaller
     */
    int compressInPlace(byte[] bytes, int offset, int length);

    /**
     * Undoes {@link #compressInPlace} into a new array, so that a refused batch can be split. It reads what a codec of
     * this kind wrote, and is not meant for bytes from elsewhere.
     */
    byte[] decompress(byte[] bytes, int offset, int length, int plainLength);

    /** Frees native memory. The codec must not be used again. */
    @Override
    void close();
}
