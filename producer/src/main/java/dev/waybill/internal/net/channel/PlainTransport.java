package dev.waybill.internal.net.channel;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A socket that reads and writes through its loop's {@link IoBuffer}. */
public final class PlainTransport implements Transport {
    private static final int SMALLEST_OFFER = 16 * 1024;

    private final SocketChannel socket;
    private final IoBuffer buffer;

    /** What the socket refuses must be copied again later, so it is offered about as much as it has been taking. */
    private int offerBytes = IoBuffer.WRITE_BYTES;

    public PlainTransport(SocketChannel socket, IoBuffer buffer) {
        this.socket = socket;
        this.buffer = buffer;
    }

    @Override
    public @Nullable ByteBuffer read() throws IOException {
        int count = socket.read(buffer.reading.clear());
        if (count < 0) {
            throw new EOFException();
        }
        return count == 0 ? null : buffer.reading.flip();
    }

    @Override
    public boolean write(Outgoing bytes) throws IOException {
        ByteBuffer staged = buffer.writing;
        while (bytes.hasRemaining()) {
            bytes.peekInto(staged.clear().limit(offerBytes));
            int taken = socket.write(staged.flip());
            bytes.skip(taken);
            if (staged.hasRemaining()) {
                offerBytes = Math.max(SMALLEST_OFFER, taken);
                return false;
            }
            offerBytes = Math.min(IoBuffer.WRITE_BYTES, offerBytes + taken);
        }
        return true;
    }

    @Override
    public boolean endOutput() throws IOException {
        socket.shutdownOutput();
        return true;
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(PlainTransport.class).debug("Could not close a socket", e);
        }
    }
}
