package dev.waybill.internal.net;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.net.channel.Layer;
import dev.waybill.internal.net.channel.PlainTransport;
import dev.waybill.internal.net.channel.Transport;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One socket, from name lookup to close, carrying request and reply frames. Confined to the network thread. */
final class FramedSocket {
    /** How far a connection has come, in order. */
    enum Stage {
        LOOKING_UP,
        CONNECTING,
        SECURING,
        OPEN
    }

    /** Hears how a connection begins and ends. */
    interface Owner {
        void onOpen();

        /** The connection is closed, and not because its owner closed it. */
        void onFailed(Throwable problem);
    }

    private record Route(InetSocketAddress address, UnaryOperator<Transport> layer) {}

    private final LoopContext loopContext;
    private final Endpoint endpoint;
    private final Owner owner;
    private final Pipeline pipeline;
    private final FrameWriter writer;
    private final FrameReader reader;

    private Stage stage = Stage.LOOKING_UP;
    private @Nullable SelectionKey key;
    private @Nullable Transport transport;
    private boolean flushDue;
    private boolean socketFull;
    private boolean closed;

    FramedSocket(LoopContext loopContext, Endpoint endpoint, String clientId, Owner owner) {
        this.loopContext = loopContext;
        this.endpoint = endpoint;
        this.owner = owner;
        pipeline = new Pipeline(endpoint, loopContext.listener());
        writer = new FrameWriter(clientId, pipeline);
        reader = new FrameReader(endpoint.toString(), pipeline);
    }

    void open(Layer layer) {
        offload(() -> new Route(loopContext.connector().lookUp(endpoint), layer.prepare(endpoint)), this::connect);
    }

    Stage stage() {
        return stage;
    }

    /** Whether it waits for nothing: not for its peer to speak, and not for room to write. */
    boolean isQuiet() {
        return stage == Stage.OPEN && !socketFull && !pipeline.awaitsReply();
    }

    /** Runs {@code work} on another thread and then, if still open, continues on this one. */
    <T> void offload(Supplier<T> work, Consumer<T> then) {
        Consumer<T> unlessClosed = result -> {
            if (!closed) {
                then.accept(result);
            }
        };
        loopContext.blockingTasks().start(work, unlessClosed, this::fail);
    }

    void send(RoundTrip<?> trip) {
        if (!closed) {
            writer.add(trip);
            scheduleFlush();
        }
    }

    /** Ends the output once everything queued has been written. The peer's close then arrives as a failure. */
    void finish() {
        writer.finish();
        scheduleFlush();
    }

    void close() {
        if (closed) {
            return;
        }
        closed = true;
        writer.discard();
        pipeline.abandon();
        if (transport != null) {
            transport.close();
        }
        if (stage.compareTo(Stage.CONNECTING) > 0) {
            loopContext.listener().connectionClosed(endpoint.nodeId());
        }
    }

    void fail(Throwable problem) {
        if (!closed) {
            close();
            owner.onFailed(problem);
        }
    }

    /** Handles what the selector found. */
    void onSelected() {
        if (closed) {
            return;
        }
        try {
            switch (stage) {
                case CONNECTING -> finishConnecting();
                case SECURING -> secure();
                default -> transfer(key().readyOps());
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    /** Writes what was queued since the last pass. Returns true if anyone was told of anything. */
    boolean flush() {
        flushDue = false;
        return !closed && !socketFull && write();
    }

    private void scheduleFlush() {
        if (!flushDue) {
            flushDue = true;
            loopContext.unflushed().add(this);
        }
    }

    private void connect(Route route) {
        stage = Stage.CONNECTING;
        try {
            SocketChannel socket = SocketChannel.open();
            transport = route.layer().apply(new PlainTransport(socket, loopContext.buffer()));
            loopContext.connector().configure(socket);
            key = socket.register(loopContext.selector(), SelectionKey.OP_CONNECT, this);
            socket.connect(route.address());
            finishConnecting();
        } catch (IOException e) {
            fail(e);
        } catch (UnsupportedAddressTypeException e) {
            fail(new SocketException("it is an IPv6 address, and this JVM has only IPv4"));
        }
    }

    private void finishConnecting() throws IOException {
        if (((SocketChannel) key().channel()).finishConnect()) {
            stage = Stage.SECURING;
            loopContext.listener().connectionOpened(endpoint.nodeId());
            secure();
        }
    }

    private void secure() throws IOException {
        switch (transport().handshake()) {
            case READ -> key().interestOps(SelectionKey.OP_READ);
            case WRITE -> key().interestOps(SelectionKey.OP_WRITE);
            case COMPUTE -> {
                key().interestOps(0);
                offload(this::compute, secured -> onSelected());
            }
            case DONE -> {
                key().interestOps(SelectionKey.OP_READ);
                stage = Stage.OPEN;
                owner.onOpen();
            }
        }
    }

    private Transport compute() {
        transport().compute();
        return transport();
    }

    private void transfer(int readyOps) throws IOException {
        if ((readyOps & SelectionKey.OP_READ) != 0) {
            read();
        }
        if ((readyOps & SelectionKey.OP_WRITE) != 0 && !closed) {
            write();
        }
    }

    private boolean write() {
        int before = pipeline.nextCorrelationId();
        try {
            boolean done = writer.writeTo(transport());
            if (!closed) {
                socketFull = !done;
                key().interestOps(done ? SelectionKey.OP_READ : SelectionKey.OP_READ | SelectionKey.OP_WRITE);
            }
        } catch (IOException e) {
            failAfterLastWords(e);
        }
        return closed || pipeline.nextCorrelationId() != before;
    }

    /** A peer that has hung up may have sent replies first, or a TLS alert that says why. */
    private void failAfterLastWords(IOException writeFailure) {
        try {
            read();
            fail(writeFailure);
        } catch (IOException readFailure) {
            fail(readFailure);
        }
    }

    private void read() throws IOException {
        ByteBuffer bytes;
        do {
            bytes = readSome();
            while (bytes != null && bytes.hasRemaining() && !closed) {
                ByteBuffer reply = reader.next(bytes);
                if (reply != null) {
                    pipeline.deliver(reply);
                }
            }
        } while (bytes != null && !closed && transport().hasBufferedInput());
    }

    private @Nullable ByteBuffer readSome() throws IOException {
        try {
            return transport().read();
        } catch (EOFException e) {
            reader.checkEnd();
            throw e;
        }
    }

    private SelectionKey key() {
        return Objects.requireNonNull(key);
    }

    private Transport transport() {
        return Objects.requireNonNull(transport);
    }
}
