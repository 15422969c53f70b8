package dev.waybill.sandbox.internal.proxy;

import dev.waybill.sandbox.internal.Loopback;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * One client connection and its twin to the broker, with a thread for each direction. The broker's side outlasts the
 * client's: whatever the client sent in full is passed on and answered, as it would be on a slow network.
 */
final class Relay {
    /** A request on its way, with the rules that held it up and want to know when it has been dealt with. */
    private record Exchange(RequestKind kind, int version, Queue<Rule> heldBy) {
        void waitFor(Rule rule) {
            heldBy.add(rule);
            rule.awaitRelease();
        }

        void settle() {
            for (Rule rule = heldBy.poll(); rule != null; rule = heldBy.poll()) {
                rule.settleOne();
            }
        }
    }

    private final int brokerId;
    private final Socket client;
    private final Socket broker = new Socket();
    private final Rules rules;
    private final VersionCaps caps;
    private final Set<RequestKind> carried = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Exchange> unanswered = new ConcurrentHashMap<>();

    Relay(int brokerId, Socket client, Rules rules) {
        this.brokerId = brokerId;
        this.client = client;
        this.rules = rules;
        this.caps = new VersionCaps(rules);
    }

    void start(int brokerPort, Runnable onEnd) {
        Io.fork("requests", () -> {
            run(brokerPort);
            onEnd.run();
        });
    }

    boolean isIn(Selection selection) {
        return !client.isClosed()
                && (selection.isWholeBrokers()
                        ? selection.includesBroker(brokerId)
                        : carried.stream().anyMatch(selection::includes));
    }

    void cut() {
        Io.close(client);
    }

    void close() {
        Io.close(client);
        Io.close(broker);
    }

    private void run(int brokerPort) {
        try (client;
                broker) {
            client.setTcpNoDelay(true);
            broker.setTcpNoDelay(true);
            broker.connect(Loopback.address(brokerPort));
            CompletableFuture<Void> replies =
                    CompletableFuture.runAsync(this::passReplies, task -> Io.fork("replies", task));
            passRequests();
            cut();
            broker.shutdownOutput();
            replies.join();
        } catch (IOException brokerGone) {
            // The client learns of it as it would without a proxy: its connection closes.
        } finally {
            unanswered.values().forEach(Exchange::settle);
        }
    }

    private void passRequests() {
        try {
            DataInputStream in = input(client);
            boolean open = true;
            while (open) {
                open = passRequest(Frame.begin(in));
            }
        } catch (IOException ended) {
            // Either side has closed, or the client does not speak Kafka.
        }
    }

    private boolean passRequest(Frame frame) throws IOException {
        int apiKey = frame.readShort();
        int version = frame.readShort();
        int correlationId = frame.readInt();
        RequestKind kind = new RequestKind(brokerId, frame.readString(), apiKey);
        Exchange exchange = new Exchange(kind, version, new ConcurrentLinkedQueue<>());
        carried.add(kind);
        unanswered.put(correlationId, exchange);

        rules.count(kind);
        rules.strike(Action.STOP_READING, kind).ifPresent(exchange::waitFor);
        frame.readRest();
        if (!caps.allow(apiKey, version)
                || rules.strikeAbove(
                                Action.DROP_LARGE_REQUEST, kind, frame.content().capacity())
                        .isPresent()
                || rules.strike(Action.DROP_REQUEST, kind).isPresent()) {
            return false;
        }
        rules.strike(Action.HOLD_REQUEST, kind).ifPresent(exchange::waitFor);
        frame.writeTo(broker.getOutputStream());
        return true;
    }

    private void passReplies() {
        try {
            DataInputStream in = input(broker);
            while (true) {
                passReply(Frame.begin(in));
            }
        } catch (IOException ended) {
            cut();
        }
    }

    private void passReply(Frame frame) throws IOException {
        Exchange exchange = unanswered.remove(frame.readInt());
        if (exchange == null) {
            throw new IOException("The broker answered a request that was not sent");
        }
        exchange.settle();
        frame.readRest();
        if (client.isClosed()) {
            return; // Nobody would miss this reply, so no rule should spend a hit on it.
        }
        if (rules.strike(Action.DROP_REPLY, exchange.kind()).isPresent()) {
            cut();
            return;
        }
        if (exchange.kind().apiKey() == VersionCaps.API_VERSIONS) {
            caps.apply(exchange.kind(), exchange.version(), frame.content());
        }
        rules.strike(Action.HOLD_REPLY, exchange.kind()).ifPresent(Rule::awaitRelease);
        try {
            frame.writeTo(client.getOutputStream());
        } catch (IOException clientGone) {
            // Its requests may still be waiting in our buffer, so the other thread is left to find the end.
        }
    }

    private static DataInputStream input(Socket socket) throws IOException {
        return new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }
}
