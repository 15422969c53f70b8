package dev.waybill.internal.net.channel;

import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * The one direct buffer through which all sockets of a loop read and write. Given a heap buffer instead, the JDK would
 * keep a hidden direct copy as large as the largest request for the life of the thread.
 *
 * <p>Only the garbage collector can free a direct buffer, so released ones wait in a small pool for the next producer.
 */
public final class IoBuffer {
    static final int WRITE_BYTES = 256 * 1024;
    private static final int READ_BYTES = 32 * 1024;
    private static final Queue<IoBuffer> POOL = new ArrayBlockingQueue<>(4);

    // Two regions, because handling a reply may close a link, which writes, while more replies wait to be parsed.
    final ByteBuffer writing;
    final ByteBuffer reading;

    private IoBuffer() {
        ByteBuffer whole = ByteBuffer.allocateDirect(WRITE_BYTES + READ_BYTES);
        writing = whole.slice(0, WRITE_BYTES);
        reading = whole.slice(WRITE_BYTES, READ_BYTES);
    }

    public static IoBuffer acquire() {
        IoBuffer pooled = POOL.poll();
        return pooled != null ? pooled : new IoBuffer();
    }

    /** Gives the buffer up. Call it once, after closing every socket that used it. */
    public void release() {
        POOL.offer(this);
    }
}
