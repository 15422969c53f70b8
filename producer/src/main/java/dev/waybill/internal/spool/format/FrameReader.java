package dev.waybill.internal.spool.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the frames of one segment, whose bytes may be anything. It allocates no more than the file's size, and a frame
 * that it returns is valid until its next call.
 */
public final class FrameReader {
    /** Where the bytes come from. */
    public interface Source {
        void read(int position, byte[] to, int length) throws IOException;
    }

    /**
     * The bytes from one position up to {@code end}.
     *
     * @param frame null if they are not a sound frame
     * @param mayBeProgress whether unsound bytes could have held a {@link Frame.Progress}, or a {@link Frame.Start} that voids one
     */
    public record Span(@Nullable Frame frame, int end, boolean mayBeProgress) {}

    private final Source source;
    private final SegmentName name;
    private final int readAhead;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private int windowStart;

    public FrameReader(Source source, SegmentName name, int readAhead) {
        this.source = source;
        this.name = name;
        this.readAhead = readAhead;
    }

    /** Reads the frame at a position before {@code limit}, or else finds how far it is to the next sound header. */
    public Span read(int position, int limit) throws IOException {
        int length = bodyLength(position, limit);
        if (length < 0) {
            int next = position + 1;
            while (next < limit && bodyLength(next, limit) < 0) {
                next++;
            }
            return new Span(null, next, next - position > FrameHeader.MARKER_BYTES);
        }
        int at = load(position, FrameHeader.BYTES + length, limit);
        int bodyAt = at + FrameHeader.BYTES;
        byte type = window.get(at);
        boolean intact = window.getInt(at + FrameHeader.BODY_CHECKSUM_AT)
                == FrameHeader.bodyChecksum(window.array(), bodyAt, length);
        Frame frame = intact ? FrameBodies.read(type, window.slice(bodyAt, length)) : null;
        return new Span(
                frame,
                position + FrameHeader.BYTES + length,
                frame == null && (type == FrameBodies.PROGRESS || type == FrameBodies.START));
    }

    /** The length that a sound header at this position gives, or -1. */
    private int bodyLength(int position, int limit) throws IOException {
        if (limit - position < FrameHeader.BYTES) {
            return -1;
        }
        int at = load(position, FrameHeader.BYTES, limit);
        byte type = window.get(at);
        int length = window.getInt(at + FrameHeader.LENGTH_AT);
        boolean sound = type >= FrameBodies.START
                && type <= FrameBodies.SEAL
                && length >= 0
                && length <= limit - position - FrameHeader.BYTES
                && window.getInt(at + FrameHeader.CHECKSUM_AT)
                        == FrameHeader.checksum(window.array(), at, name, position);
        return sound ? length : -1;
    }

    /** Brings a range into the window, and returns where it starts there. */
    private int load(int position, int length, int limit) throws IOException {
        if (position < windowStart || position + length - windowStart > window.limit()) {
            int wanted = Math.min(Math.max(length, readAhead), limit - position);
            if (wanted > window.capacity()) {
                window = ByteBuffer.allocate(wanted + Math.min(wanted / 4, limit - position - wanted));
            }
            window.limit(0);
            source.read(position, window.array(), wanted);
            window.limit(wanted);
            windowStart = position;
        }
        return position - windowStart;
    }
}
