package dev.waybill.internal.net.channel;

import java.nio.ByteBuffer;

/** A cursor over bytes that wait to be written, which may lie in many buffers. It moves those buffers' positions. */
public final class Outgoing {
    private final ByteBuffer[] parts;
    private int first;

    public Outgoing(ByteBuffer... parts) {
        this.parts = parts;
    }

    /** The buffers, for a gathering call that starts at {@link #first} and moves their positions itself. */
    public ByteBuffer[] parts() {
        return parts;
    }

    /** The index of the first buffer with bytes left, or the number of buffers. */
    public int first() {
        while (first < parts.length && !parts[first].hasRemaining()) {
            first++;
        }
        return first;
    }

    public boolean hasRemaining() {
        return first() < parts.length;
    }

    public int remaining() {
        int bytes = 0;
        for (int i = first; i < parts.length; i++) {
            bytes += parts[i].remaining();
        }
        return bytes;
    }

    /** Copies as much as fits into {@code target}, without consuming it. */
    void peekInto(ByteBuffer target) {
        for (int i = first; i < parts.length && target.hasRemaining(); i++) {
            int length = Math.min(parts[i].remaining(), target.remaining());
            target.put(target.position(), parts[i], parts[i].position(), length);
            target.position(target.position() + length);
        }
    }

    void skip(int bytes) {
        int left = bytes;
        while (left > 0) {
            ByteBuffer part = parts[first()];
            int length = Math.min(part.remaining(), left);
            part.position(part.position() + length);
            left -= length;
        }
    }
}
