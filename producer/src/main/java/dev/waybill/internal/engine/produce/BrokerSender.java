package dev.waybill.internal.engine.produce;

import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.model.Endpoint;
import java.util.ArrayList;
import java.util.List;

/**
 * The connections to one broker, and which of them each partition uses. There is one until {@link ConnectionDemand}
 * asks for more. A new one gets partitions only once it is ready, and a partition moves only when it has nothing in
 * flight, so its batches never overtake each other.
 */
final class BrokerSender {
    final AdaptiveBatchSize batchSize;

    private final EngineContext context;
    private final Sender sender;
    private final Endpoint endpoint;
    private final ConnectionDemand demand;

    /** The first {@link #inUse} have partitions. The others are being opened, or await their last replies. */
    private final List<ConnectionSender> connections = new ArrayList<>();

    /** Whether the cluster has dropped this address. Should it return, it gets a new sender. */
    boolean retired;

    private int inUse = 1;
    private int partitionsSeen;
    private RoundTripEstimate roundTrip = new RoundTripEstimate();

    BrokerSender(EngineContext context, Sender sender, Endpoint endpoint) {
        this.context = context;
        this.sender = sender;
        this.endpoint = endpoint;
        this.batchSize = new AdaptiveBatchSize(context.settings().batching());
        this.demand = new ConnectionDemand(context.settings().connections());
        connections.add(new ConnectionSender(context, sender, this));
    }

    Endpoint endpoint() {
        return endpoint;
    }

    /** Numbers the partitions that this broker leads, which spreads them evenly whatever their own numbers are. */
    int nextPosition() {
        return partitionsSeen++ & Integer.MAX_VALUE;
    }

    ConnectionSender connectionFor(int position) {
        return connections.get(position % inUse);
    }

    int connectionsInUse() {
        return inUse;
    }

    List<ConnectionSender> connections() {
        return connections;
    }

    RoundTripEstimate roundTrip() {
        return roundTrip;
    }

    /** A request was served under load. It is divisible if it was for several partitions, and had a backlog behind it. */
    void servedUnderLoad(long serviceNs, boolean divisible) {
        demand.served(serviceNs, divisible, context.now(), inUse);
    }

    /** A quota is the client's and not the connection's, so all of them pause. */
    void throttled(int throttleMs) {
        demand.restrain(context.now());
        connections.forEach(each -> each.connection().pauseFor(throttleMs));
    }

    /** If the broker limits connections, the others could keep even the first from coming back. */
    void connectionFailed() {
        if (connections.size() > 1) {
            demand.restrain(context.now());
        }
    }

    /** Sends what is due. With {@code flushing}, everything is. */
    void work(boolean flushing) {
        if (connections.get(0).connection().isClosed()) {
            // The next connection may take a longer route.
            roundTrip = new RoundTripEstimate();
        }
        demand.review(context.timers());
        adjustConnections();
        for (ConnectionSender each : connections) {
            each.work(flushing);
            each.connection().checkTimeouts();
        }
    }

    private void adjustConnections() {
        int before = inUse;
        if (demand.wanted() > inUse) {
            if (connections.size() == inUse) {
                connections.add(new ConnectionSender(context, sender, this));
            }
            inUse += connections.get(inUse).connection().prepare() ? 1 : 0;
        } else {
            inUse = demand.wanted();
        }
        if (inUse != before) {
            connections.forEach(ConnectionSender::reassignWaiting);
        }
        ConnectionSender last = connections.get(connections.size() - 1);
        if (connections.size() > demand.wanted() && !last.hasWork()) {
            connections.remove(connections.size() - 1);
            sender.retire(last, "it is no longer needed");
            context.timers().again();
        }
    }

    boolean hasWork() {
        return connections.stream().anyMatch(ConnectionSender::hasWork);
    }

    /** How long the oldest request has been out, or 0 if none is. */
    long silenceNs() {
        return connections.stream()
                .mapToLong(each -> each.connection().silenceNs())
                .max()
                .orElse(0);
    }
}
