package dev.waybill.internal.wire.codec;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;

/** A gzip stream, framed here because GZIPOutputStream cannot reuse its Deflater. */
final class GzipCodec extends ScratchCodec {
    /** The magic number, the deflate method, no flags, no time, and an unknown system. */
    private static final byte[] HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};

    private static final int TRAILER_BYTES = 2 * Integer.BYTES;

    private final Deflater deflater;
    private final CRC32 checksum = new CRC32();

    GzipCodec(int level) {
        super(Compression.GZIP);
        deflater = new Deflater(level, true);
    }

    @Override
    int roomFor(int length) {
        return HEADER.length + length + TRAILER_BYTES;
    }

    @Override
    int shrink(byte[] bytes, int offset, int length, byte[] out) {
        ByteBuffer stream = ByteBuffer.wrap(out, 0, HEADER.length + length).order(ByteOrder.LITTLE_ENDIAN);
        stream.put(HEADER);
        deflater.setInput(bytes, offset, length);
        deflater.finish();
        while (!deflater.finished() && stream.hasRemaining()) {
            deflater.deflate(stream);
        }
        boolean fitted = deflater.finished();
        deflater.reset();
        if (!fitted) {
            return length;
        }
        checksum.reset();
        checksum.update(bytes, offset, length);
        return stream.limit(out.length)
                .putInt((int) checksum.getValue())
                .putInt(length)
                .position();
    }

    @Override
    int expand(byte[] bytes, int offset, int length, byte[] plain) throws IOException {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes, offset, length))) {
            return in.readNBytes(plain, 0, plain.length);
        }
    }

    @Override
    public void close() {
        deflater.end();
    }
}
