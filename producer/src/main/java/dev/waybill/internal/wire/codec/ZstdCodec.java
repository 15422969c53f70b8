package dev.waybill.internal.wire.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;

/** One Zstandard frame, made in a single call on a context whose tables are allocated once. */
final class ZstdCodec extends ScratchCodec {
    private final ZstdCompressCtx context = new ZstdCompressCtx();

    ZstdCodec(int level) {
        super(Compression.ZSTD);
        context.setLevel(level);
    }

    @Override
    int roomFor(int length) {
        return Math.toIntExact(Zstd.compressBound(length));
    }

    @Override
    int shrink(byte[] bytes, int offset, int length, byte[] out) {
        return context.compressByteArray(out, 0, out.length, bytes, offset, length);
    }

    @Override
    int expand(byte[] bytes, int offset, int length, byte[] plain) {
        return (int) Zstd.decompressByteArray(plain, 0, plain.length, bytes, offset, length);
    }

    @Override
    public void close() {
        context.close();
    }
}
