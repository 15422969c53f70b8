package dev.waybill.internal.wire.codec;

import java.util.Arrays;

/** Leaves every batch as it is. */
final class NoCodec implements Codec {
    @Override
    public int id() {
        return Compression.NONE.id();
    }

    @Override
    public int compressInPlace(byte[] bytes, int offset, int length) {
        return -1;
    }

    @Override
    public byte[] decompress(byte[] bytes, int offset, int length, int plainLength) {
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    @Override
    public void close() {}
}
