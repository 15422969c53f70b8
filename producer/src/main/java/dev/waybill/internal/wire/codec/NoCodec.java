package dev.waybill.internal.wire.codec;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Leaves every batch as it is. */
final class NoCodec implements Codec {
    @Override
    public @Nullable ByteBuffer compress(byte[] bytes, int offset, int length) {
        return null;
    }

    @Override
    public byte[] decompress(byte[] bytes, int offset, int length, int plainLength) {
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    @Override
    public void close() {}
}
