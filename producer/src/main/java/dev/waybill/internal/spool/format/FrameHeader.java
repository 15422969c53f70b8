package dev.waybill.internal.spool.format;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * What precedes each frame's body: its type, its length, its checksum, and a checksum of those three. That one also
 * covers the file's salt and the frame's position, so bytes inside a record can never pass for a frame.
 */
public final class FrameHeader {
    public static final int BYTES = 13;

    /** A {@link Frame.Commit} or {@link Frame.Seal}, whole. */
    public static final int MARKER_BYTES = BYTES + Integer.BYTES;

    static final int LENGTH_AT = 1;
    static final int BODY_CHECKSUM_AT = 5;
    static final int CHECKSUM_AT = 9;

    private FrameHeader() {}

    /** Writes a whole frame to a buffer that has room for it, as it is to lie at this position of this file. */
    public static void encode(Frame frame, SegmentName file, int position, ByteBuffer out) {
        int at = out.position();
        byte type = FrameBodies.write(frame, out.position(at + BYTES));
        int length = out.position() - at - BYTES;
        out.put(at, type).putInt(at + LENGTH_AT, length);
        out.putInt(at + BODY_CHECKSUM_AT, bodyChecksum(out.array(), out.arrayOffset() + at + BYTES, length));
        out.putInt(at + CHECKSUM_AT, checksum(out.array(), out.arrayOffset() + at, file, position));
    }

    static int bodyChecksum(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }

    static int checksum(byte[] bytes, int headerAt, SegmentName file, int position) {
        ByteBuffer covered = ByteBuffer.allocate(2 * Integer.BYTES + CHECKSUM_AT);
        covered.putInt(file.salt()).putInt(position).put(bytes, headerAt, CHECKSUM_AT);
        return bodyChecksum(covered.array(), 0, covered.capacity());
    }
}
