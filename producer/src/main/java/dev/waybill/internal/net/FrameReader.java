package dev.waybill.internal.net;

import dev.waybill.internal.net.channel.ExplainedException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream of bytes into reply frames. It believes no length: a frame's buffer grows only as its bytes arrive,
 * and a peer that is not a broker is found out within eight bytes.
 */
final class FrameReader {
    static final int MAX_FRAME_BYTES = 128 * 1024 * 1024;
    private static final int USUAL_BYTES = 1024;
    private static final int KEPT_BYTES = 64 * 1024;

    // What the first bytes of other protocols look like when read as a length.
    private static final int HTTP = 0x48545450;
    private static final int TLS_ALERT = 0x1503;
    private static final int TLS_HANDSHAKE = 0x1603;

    private final String peer;
    private final Pipeline pipeline;
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    private ByteBuffer body = ByteBuffer.allocate(USUAL_BYTES);
    private boolean hasReadFrame;

    FrameReader(String peer, Pipeline pipeline) {
        this.peer = peer;
        this.pipeline = pipeline;
    }

    /**
     * Consumes bytes up to the end of the next frame. Returns that frame without its length, valid until the next
     * call, or null if the bytes ran out first.
     */
    @Nullable
    ByteBuffer next(ByteBuffer bytes) throws IOException {
        if (length.hasRemaining()) {
            move(bytes, length, Math.min(length.remaining(), bytes.remaining()));
            if (length.hasRemaining()) {
                return null;
            }
            checkLength(length.getInt(0));
            body.clear();
        }
        int size = length.getInt(0);
        int arrived = Math.min(size - body.position(), bytes.remaining());
        if (body.remaining() < arrived) {
            body = ByteBuffer.allocate(Math.min(size, 2 * (body.position() + arrived)))
                    .put(body.flip());
        }
        move(bytes, body, arrived);
        if (body.position() < size) {
            if (body.position() >= Integer.BYTES) {
                pipeline.check(body.getInt(0));
            }
            return null;
        }
        return completeFrame();
    }

    /** Throws if the stream, which has ended, did so inside a frame. */
    void checkEnd() throws ProtocolException {
        if (length.position() > 0) {
            String part = length.hasRemaining() ? "" : " (" + body.position() + " of " + length.getInt(0) + " bytes)";
            throw new ProtocolException("closed the connection after a truncated reply" + part);
        }
    }

    private ByteBuffer completeFrame() {
        ByteBuffer frame = body.flip();
        if (body.capacity() > KEPT_BYTES) {
            body = ByteBuffer.allocate(USUAL_BYTES);
        }
        length.clear();
        hasReadFrame = true;
        return frame;
    }

    private void checkLength(int size) throws IOException {
        if (size >= Integer.BYTES && size <= MAX_FRAME_BYTES) {
            return;
        }
        if (!hasReadFrame && (size >>> 16 == TLS_ALERT || size >>> 16 == TLS_HANDSHAKE)) {
            throw new ExplainedException(
                    new SslAuthenticationException(
                            peer
                                    + " answered with TLS: set security.protocol=SSL (or SASL_SSL), or use a plaintext listener's port"));
        }
        throw new ProtocolException(
                size == HTTP
                        ? "answered with HTTP"
                        : "announced a reply with an absurd length, " + Integer.toUnsignedString(size) + " bytes");
    }

    private static void move(ByteBuffer from, ByteBuffer to, int count) {
        to.put(to.position(), from, from.position(), count).position(to.position() + count);
        from.position(from.position() + count);
    }
}
