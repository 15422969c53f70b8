package dev.waybill.internal.wire.codec;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyInputStream;

/** Snappy blocks in snappy-java's own framing, which is the one Kafka reads. */
final class SnappyCodec extends ScratchCodec {
    /** The magic number, then the framing's version and the oldest version that can read it. */
    private static final byte[] HEADER = {(byte) 0x82, 'S', 'N', 'A', 'P', 'P', 'Y', 0, 0, 0, 0, 1, 0, 0, 0, 1};

    private static final int BLOCK_BYTES = 32 * 1024;

    private final int roomPerBlock = Integer.BYTES + Snappy.maxCompressedLength(BLOCK_BYTES);

    SnappyCodec() {
        super(Compression.SNAPPY);
    }

    @Override
    int roomFor(int length) {
        return HEADER.length + (length / BLOCK_BYTES + 1) * roomPerBlock;
    }

    @Override
    int shrink(byte[] bytes, int offset, int length, byte[] out) throws IOException {
        // The native code checks no bounds.
        Objects.checkFromIndexSize(offset, length, bytes.length);
        ByteBuffer stream = ByteBuffer.wrap(out).put(HEADER);
        for (int done = 0; done < length; done += BLOCK_BYTES) {
            int blockAt = stream.position() + Integer.BYTES;
            int size = Snappy.compress(bytes, offset + done, Math.min(BLOCK_BYTES, length - done), out, blockAt);
            stream.putInt(size).position(blockAt + size);
        }
        return stream.position();
    }

    @Override
    int expand(byte[] bytes, int offset, int length, byte[] plain) throws IOException {
        try (InputStream in = new SnappyInputStream(new ByteArrayInputStream(bytes, offset, length))) {
            return in.readNBytes(plain, 0, plain.length);
        }
    }
}
