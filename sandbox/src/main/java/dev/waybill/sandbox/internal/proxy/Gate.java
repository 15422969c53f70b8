package dev.waybill.sandbox.internal.proxy;

import dev.waybill.sandbox.internal.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The port that stands in for one broker. Its methods are called under the proxy's monitor. */
final class Gate {
    /** Fixed, or the system would grow it to megabytes and no request could be left half written. */
    private static final int RECEIVE_BUFFER_BYTES = 64 * 1024;

    private static final int BACKLOG = 1024;

    private final int broker;
    private final Rules rules;
    private final Set<Relay> relays = ConcurrentHashMap.newKeySet();
    private int frontPort;
    private int brokerPort;
    private boolean brokerUp;
    private @Nullable ServerSocket listener;
    private CompletableFuture<?> accepting = CompletableFuture.completedFuture(null);

    Gate(int broker, Rules rules) {
        this.broker = broker;
        this.rules = rules;
    }

    void brokerUp(int frontPort, int brokerPort) {
        if (frontPort != this.frontPort) {
            stopListening();
        }
        this.frontPort = frontPort;
        this.brokerPort = brokerPort;
        brokerUp = true;
        openOrClose();
    }

    void brokerDown() {
        brokerUp = false;
        openOrClose();
    }

    /** Makes the port agree with the broker's state and the rules. */
    void openOrClose() {
        if (!brokerUp || rules.closePortOf(broker)) {
            stopListening();
        } else if (listener == null) {
            listen();
        }
    }

    int cut(Selection selection) {
        List<Relay> selected =
                relays.stream().filter(relay -> relay.isIn(selection)).toList();
        selected.forEach(Relay::cut);
        return selected.size();
    }

    void close() {
        brokerDown();
        relays.forEach(Relay::close);
    }

    private void listen() {
        try {
            ServerSocket socket = new ServerSocket();
            listener = socket;
            socket.setReceiveBufferSize(RECEIVE_BUFFER_BYTES);
            socket.bind(Loopback.address(frontPort), BACKLOG);
            int target = brokerPort;
            accepting = CompletableFuture.runAsync(() -> accept(socket, target), task -> Io.fork("accept", task));
        } catch (IOException e) {
            stopListening();
            throw new UncheckedIOException("The proxy cannot listen on port " + frontPort, e);
        }
    }

    /** Waits for the accepting thread, because the system frees the port only when that has let go of it. */
    private void stopListening() {
        if (listener != null) {
            Io.close(listener);
            listener = null;
            accepting.join();
        }
    }

    private void accept(ServerSocket socket, int target) {
        try {
            while (true) {
                Relay relay = new Relay(broker, socket.accept(), rules);
                relays.add(relay);
                relay.start(target, () -> relays.remove(relay));
            }
        } catch (IOException closed) {
            Io.close(socket);
        }
    }
}
