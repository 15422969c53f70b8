package dev.waybill.internal.net.tls;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.net.channel.Outgoing;
import dev.waybill.internal.net.channel.Transport;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * TLS on a non-blocking socket. Batches are encrypted from where they lie into a heap buffer, on which the JDK's
 * ciphers are fastest, and several records leave in each socket write.
 *
 * <p>The engine may be the user's own, and the JDK's rethrows what a trust or key manager threw. So an unchecked
 * exception from it fails this connection, and must not reach the network thread's loop.
 */
final class TlsTransport implements Transport {
    private static final int RECORDS_PER_WRITE = 8;
    private static final int RECORD_PAYLOAD_BYTES = 16 * 1024;

    /** The engine inspects every buffer it is given for each record, and a request can have thousands. */
    private static final int PARTS_PER_WRAP = 128;

    private final Transport socket;
    private final SSLEngine engine;
    private final Endpoint endpoint;

    /** Ciphertext from the peer that is not yet decrypted. */
    private ByteBuffer received = ByteBuffer.allocate(0);

    private ByteBuffer decrypted = ByteBuffer.allocate(0);

    /** Ciphertext that the socket has not yet taken. */
    private ByteBuffer encrypted = ByteBuffer.allocate(0);

    private boolean begun;
    private @Nullable SSLException failureToBegin;

    /** While another thread computes, it holds the engine's lock, and may hold it for long. */
    private boolean computing;

    private boolean established;

    /** In TLS 1.3 the client finishes first, and only data from the peer shows that it accepted the handshake. */
    private boolean accepted;

    TlsTransport(Transport socket, SSLEngine engine, Endpoint endpoint) {
        this.socket = socket;
        this.engine = engine;
        this.endpoint = endpoint;
    }

    @Override
    public Handshake handshake() throws IOException {
        computing = false;
        try {
            if (!begun) {
                // The keys for the first message take long to generate, above all in a cold JVM.
                return computeNext();
            }
            return continueHandshake();
        } catch (SSLException | RuntimeException e) {
            throw explain(e);
        }
    }

    private Handshake continueHandshake() throws IOException {
        if (failureToBegin != null) {
            throw failureToBegin;
        }
        while (drainOrHearWhyNot()) {
            switch (engine.getHandshakeStatus()) {
                case NEED_TASK -> {
                    return computeNext();
                }
                case NEED_WRAP -> encryptControlMessage();
                case NEED_UNWRAP, NEED_UNWRAP_AGAIN -> {
                    if (!decryptRecord()) {
                        return Handshake.READ;
                    }
                }
                default -> {
                    established = true;
                    return Handshake.DONE;
                }
            }
        }
        return Handshake.WRITE;
    }

    /** A peer that refuses one message of a flight hangs up on the rest, after an alert that gives its reason. */
    private boolean drainOrHearWhyNot() throws IOException {
        try {
            return drain();
        } catch (IOException e) {
            decryptRecord();
            throw e;
        }
    }

    private Handshake computeNext() {
        computing = true;
        return Handshake.COMPUTE;
    }

    @Override
    public void compute() {
        if (!begun) {
            begun = true;
            try {
                engine.beginHandshake();
            } catch (SSLException e) {
                failureToBegin = e;
            }
        }
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
            task.run();
        }
    }

    @Override
    public @Nullable ByteBuffer read() throws IOException {
        try {
            while (decryptRecord()) {
                if (decrypted.hasRemaining()) {
                    accepted = true;
                    return decrypted;
                }
            }
            return null;
        } catch (SSLException | RuntimeException e) {
            throw explain(e);
        }
    }

    @Override
    public boolean hasBufferedInput() {
        return received.hasRemaining();
    }

    @Override
    public boolean write(Outgoing bytes) throws IOException {
        try {
            while (drain()) {
                if (!bytes.hasRemaining()) {
                    return true;
                }
                encrypt(bytes);
            }
            return false;
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    @Override
    public boolean endOutput() throws IOException {
        try {
            engine.closeOutbound();
            return sayGoodbye() && socket.endOutput();
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    @Override
    public void close() {
        try {
            // Ciphertext that is still waiting must not follow: it could complete a request reported as not written.
            if (!computing && begun && !encrypted.hasRemaining()) {
                engine.closeOutbound();
                sayGoodbye();
            }
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(TlsTransport.class).trace("Could not say goodbye to {}", endpoint, e);
        } finally {
            socket.close();
        }
    }

    /** Sends the closing alert, or the one that tells the peer why the handshake failed. */
    private boolean sayGoodbye() throws IOException {
        while (drain()) {
            if (engine.isOutboundDone()) {
                return true;
            }
            encryptControlMessage();
            if (!encrypted.hasRemaining()) {
                return true;
            }
        }
        return false;
    }

    private boolean drain() throws IOException {
        return !encrypted.hasRemaining() || socket.write(new Outgoing(encrypted));
    }

    /** Stops at the record that holds the last byte, so that "all drained" and "all readable" are the same moment. */
    private void encrypt(Outgoing bytes) throws IOException {
        int recordBytes = engine.getSession().getPacketBufferSize();
        makeRoom(Math.min(RECORDS_PER_WRITE, 1 + bytes.remaining() / RECORD_PAYLOAD_BYTES) * recordBytes);
        ByteBuffer[] parts = bytes.parts();
        try {
            while (bytes.hasRemaining() && encrypted.remaining() >= recordBytes) {
                int first = bytes.first();
                SSLEngineResult result =
                        engine.wrap(parts, first, Math.min(PARTS_PER_WRAP, parts.length - first), encrypted);
                if (result.getStatus() != SSLEngineResult.Status.OK
                        || result.bytesConsumed() + result.bytesProduced() == 0) {
                    throw new IOException("TLS takes no more data: " + result.getStatus());
                }
            }
        } finally {
            encrypted.flip();
        }
    }

    private void encryptControlMessage() throws IOException {
        makeRoom(engine.getSession().getPacketBufferSize());
        try {
            SSLEngineResult result = engine.wrap(ByteBuffer.allocate(0), encrypted);
            if (result.getStatus() == SSLEngineResult.Status.BUFFER_OVERFLOW) {
                encrypted = ByteBuffer.allocate(2 * encrypted.capacity());
            }
        } finally {
            encrypted.flip();
        }
    }

    private void makeRoom(int bytes) {
        encrypted = encrypted.capacity() < bytes ? ByteBuffer.allocate(bytes) : encrypted.clear();
    }

    /** Decrypts the next record into {@link #decrypted}. Returns false if it has not fully arrived. */
    private boolean decryptRecord() throws IOException {
        while (received.hasRemaining() || receive()) {
            SSLEngineResult result = engine.unwrap(received, decrypted.clear());
            decrypted.flip();
            switch (result.getStatus()) {
                case OK -> {
                    if (established && isRenegotiation(result)) {
                        throw new IOException("it asked to renegotiate TLS, which takes a new connection");
                    }
                    return true;
                }
                case BUFFER_UNDERFLOW -> {
                    if (!receive()) {
                        return false;
                    }
                }
                case BUFFER_OVERFLOW ->
                    decrypted = ByteBuffer.allocate(
                            decrypted.capacity() + engine.getSession().getApplicationBufferSize());
                case CLOSED -> throw new EOFException();
            }
        }
        return false;
    }

    private static boolean isRenegotiation(SSLEngineResult result) {
        return result.bytesConsumed() == 0 || result.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NEED_TASK;
    }

    private boolean receive() throws IOException {
        ByteBuffer bytes = socket.read();
        if (bytes == null) {
            return false;
        }
        int needed = received.remaining() + bytes.remaining();
        ByteBuffer target =
                received.capacity() < needed ? ByteBuffer.allocate(needed).put(received) : received.compact();
        received = target.put(bytes).flip();
        return true;
    }

    private IOException explain(Exception failure) {
        if (!accepted) {
            return TlsFailures.ofHandshake(endpoint, failure);
        }
        return failure instanceof SSLException checked ? checked : new SSLException(failure);
    }
}
