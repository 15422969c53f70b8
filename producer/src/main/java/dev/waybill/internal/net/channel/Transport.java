package dev.waybill.internal.net.channel;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A connected stream of bytes, in the clear or under TLS. Used only on the network thread; it never blocks. */
public interface Transport {
    /** What a handshake needs next. */
    enum Handshake {
        /** Bytes from the peer. */
        READ,
        /** Room in the socket. */
        WRITE,
        /** A call of {@link Transport#compute}. */
        COMPUTE,
        DONE
    }

    /** Takes the handshake as far as it can go now. */
    default Handshake handshake() throws IOException {
        return Handshake.DONE;
    }

    /**
     * Does the slow part of a handshake, which may run user code. The only method to be called off the network
     * thread; meanwhile nothing but {@link #close} may be.
     */
    default void compute() {}

    /**
     * Returns bytes that have arrived, or null if there are none. The caller consumes them all before any other read
     * on this loop.
     *
     * @throws EOFException if the peer has closed its side
     */
    @Nullable
    ByteBuffer read() throws IOException;

    /** True if {@link #read} may have more to give although the socket has nothing new. */
    default boolean hasBufferedInput() {
        return false;
    }

    /**
     * Writes as much as the socket takes. After a false result, the next call must pass the same bytes.
     *
     * @return true if and only if the socket now has all that the peer needs to read the last of these bytes
     */
    boolean write(Outgoing bytes) throws IOException;

    /** Ends the output, after the last {@link #write} has returned true. Returns false if it needs room in the socket. */
    boolean endOutput() throws IOException;

    /** Closes the socket. Bytes of an unfinished {@link #write} are dropped. */
    void close();
}
