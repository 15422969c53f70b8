package dev.waybill.internal.wire.codec;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;

/** An LZ4 frame of independent blocks. */
final class Lz4Codec extends ScratchCodec {
    /** The magic number, independent blocks without checksums, blocks of 64 KiB, and the checksum of those two. */
    private static final byte[] HEADER = {0x04, 0x22, 0x4d, 0x18, 0x60, 0x40, (byte) 0x82};

    private static final int BLOCK_BYTES = 64 * 1024;
    private static final int STORED_FLAG = 0x8000_0000;
    private static final int END_MARK = 0;

    /** Kafka's default level selects the fast compressor, and every other level the thorough one. */
    private static final int FAST_LEVEL = 9;

    private final LZ4Compressor compressor;

    Lz4Codec(int level) {
        super(Compression.LZ4);
        LZ4Factory factory = LZ4Factory.fastestInstance();
        compressor = level == FAST_LEVEL ? factory.fastCompressor() : factory.highCompressor(level);
    }

    @Override
    int roomFor(int length) {
        int roomPerBlock = Integer.BYTES + compressor.maxCompressedLength(BLOCK_BYTES);
        return HEADER.length + (length / BLOCK_BYTES + 1) * roomPerBlock + Integer.BYTES;
    }

    @Override
    int shrink(byte[] bytes, int offset, int length, byte[] out) {
        ByteBuffer frame = ByteBuffer.wrap(out).order(ByteOrder.LITTLE_ENDIAN).put(HEADER);
        for (int done = 0; done < length; done += BLOCK_BYTES) {
            int plainSize = Math.min(BLOCK_BYTES, length - done);
            int blockAt = frame.position() + Integer.BYTES;
            int size = compressor.compress(bytes, offset + done, plainSize, out, blockAt);
            if (size < plainSize) {
                frame.putInt(size).position(blockAt + size);
            } else {
                frame.putInt(plainSize | STORED_FLAG).put(bytes, offset + done, plainSize);
            }
        }
        return frame.putInt(END_MARK).position();
    }

    @Override
    int expand(byte[] bytes, int offset, int length, byte[] plain) throws IOException {
        try (InputStream in = new LZ4FrameInputStream(new ByteArrayInputStream(bytes, offset, length))) {
            return in.readNBytes(plain, 0, plain.length);
        }
    }
}
