package dev.waybill.sandbox.internal.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** A request or reply with its length prefix, which is read in steps so that the proxy can stop half way. */
final class Frame {
    /** A broker's default {@code socket.request.max.bytes}. A TLS or HTTP greeting reads as more than this. */
    private static final int MAX_BYTES = 100 << 20;

    private final DataInputStream in;
    private final ByteBuffer bytes;

    private Frame(DataInputStream in, int length) {
        this.in = in;
        this.bytes = ByteBuffer.allocate(Integer.BYTES + length).putInt(length);
    }

    static Frame begin(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > MAX_BYTES) {
            throw new IOException("Not a Kafka frame: its length is " + length);
        }
        return new Frame(in, length);
    }

    int readShort() throws IOException {
        return bytes.getShort(fill(Short.BYTES));
    }

    int readInt() throws IOException {
        return bytes.getInt(fill(Integer.BYTES));
    }

    /** Reads a null string as an empty one. */
    String readString() throws IOException {
        int length = Math.max(0, readShort());
        return new String(bytes.array(), fill(length), length, UTF_8);
    }

    void readRest() throws IOException {
        fill(bytes.remaining());
    }

    /** The whole frame, length included. Changes to its content are passed on. */
    ByteBuffer content() {
        return ByteBuffer.wrap(bytes.array());
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(bytes.array());
    }

    /** Reads that many more bytes, and returns where they start. */
    private int fill(int count) throws IOException {
        if (count > bytes.remaining()) {
            throw new IOException("Not a Kafka frame: it ends inside its header");
        }
        int start = bytes.position();
        in.readFully(bytes.array(), start, count);
        bytes.position(start + count);
        return start;
    }
}
