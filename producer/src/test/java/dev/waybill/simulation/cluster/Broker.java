package dev.waybill.simulation.cluster;

import dev.waybill.internal.model.Endpoint;
import java.util.ArrayList;
import java.util.List;

/** One broker process: where it listens, whether it runs, and its connections. */
final class Broker {
    final int id;

    private final List<Connection> connections = new ArrayList<>();
    private int port;
    private boolean up = true;

    Broker(int id, int port) {
        this.id = id;
        this.port = port;
    }

    Endpoint endpoint() {
        return new Endpoint(id, "broker.invalid", port, null);
    }

    int port() {
        return port;
    }

    boolean isUp() {
        return up;
    }

    void accept(Connection connection) {
        connections.add(connection);
    }

    boolean hasWritesUnderWay() {
        return connections.stream().anyMatch(Connection::hasWritesUnderWay);
    }

    void stop() {
        up = false;
        connections.forEach(Connection::sever);
        connections.clear();
    }

    void start() {
        up = true;
    }

    /** Restarts at another address. */
    void moveTo(int newPort) {
        boolean wasUp = up;
        stop();
        port = newPort;
        up = wasUp;
    }

    @Override
    public String toString() {
        return "broker " + id;
    }
}
