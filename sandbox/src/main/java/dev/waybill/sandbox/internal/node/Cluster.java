package dev.waybill.sandbox.internal.node;

import static dev.waybill.sandbox.internal.node.Blueprint.CLIENT;
import static dev.waybill.sandbox.internal.node.Blueprint.CONTROLLER;
import static dev.waybill.sandbox.internal.node.Blueprint.DIRECT;
import static java.util.stream.Collectors.joining;

import dev.waybill.sandbox.internal.Loopback;
import dev.waybill.sandbox.internal.proxy.Proxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntUnaryOperator;

/** The nodes of one sandbox and the proxy in front of them, whose ports open and close with the brokers' own. */
public final class Cluster implements AutoCloseable {
    private static final int SEPARATE_CONTROLLER_ID = 100;

    private final Blueprint blueprint;
    private final Workspace workspace;
    private final Proxy proxy = new Proxy();
    private final List<Node> brokers = new ArrayList<>();
    private final Queue<Integer> claimedPorts = new ConcurrentLinkedQueue<>();

    private Cluster(Blueprint blueprint) throws IOException {
        this.blueprint = blueprint;
        this.workspace = new Workspace(blueprint);
    }

    /** Returns a cluster that serves requests, or leaves nothing behind. */
    public static Cluster launch(Blueprint blueprint) {
        try {
            Cluster cluster = new Cluster(blueprint);
            try {
                cluster.workspace.create();
                cluster.start(cluster.layOut());
                return cluster;
            } catch (IOException | RuntimeException e) {
                cluster.close();
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Could not set up the sandbox: " + e, e);
        }
    }

    public List<Node> brokers() {
        return List.copyOf(brokers);
    }

    public Node broker(int id) {
        if (id < 1 || id > brokers.size()) {
            throw new IllegalArgumentException("There is no broker " + id + ": ids run from 1 to " + brokers.size());
        }
        return brokers.get(id - 1);
    }

    public String addresses(String listener) {
        return brokers.stream().map(broker -> broker.address(listener)).collect(joining(","));
    }

    public Optional<Proxy> proxy() {
        return blueprint.proxied() ? Optional.of(proxy) : Optional.empty();
    }

    public void start(List<Node> nodes) {
        nodes.forEach(Node::spawn);
        for (Node node : nodes) {
            Ports ports = node.ports();
            if (blueprint.proxied() && ports.has(CLIENT)) {
                proxy.brokerUp(node.id(), ports.advertised(CLIENT), ports.bound(CLIENT));
            }
        }
        Node.awaitReady(nodes);
    }

    public void stop(int id) {
        broker(id).stop();
        proxy.brokerDown(id);
    }

    public void kill(int id) {
        broker(id).kill();
        proxy.brokerDown(id);
    }

    public void move(int id, int port) {
        Node broker = broker(id);
        if (broker.isAlive()) {
            throw new IllegalStateException("Stop broker " + id + " before moving it");
        }
        broker.move(withClientPort(broker.ports(), remember(Loopback.claim(port))));
    }

    @Override
    public void close() {
        proxy.close();
        workspace.close();
        for (Integer port = claimedPorts.poll(); port != null; port = claimedPorts.poll()) {
            Loopback.giveBack(port);
        }
    }

    /** Makes all the nodes, the controller among them. */
    private List<Node> layOut() {
        // Ports that the user chose are claimed before any free one is drawn.
        List<Integer> clientPorts = new ArrayList<>();
        for (int i = 0; i < blueprint.brokers(); i++) {
            clientPorts.add(
                    blueprint.firstPort() == 0 ? freePort() : remember(Loopback.claim(blueprint.firstPort() + i)));
        }
        boolean combined = blueprint.brokers() == 1;
        int controllerPort = freePort();
        Ports controller = Ports.NONE.with(CONTROLLER, controllerPort);
        NodeSettings settings = new NodeSettings(blueprint, combined ? 1 : SEPARATE_CONTROLLER_ID, controllerPort);

        List<Node> nodes = new ArrayList<>();
        if (!combined) {
            nodes.add(new Node(SEPARATE_CONTROLLER_ID, controller, workspace, settings));
        }
        for (int clientPort : clientPorts) {
            Ports ports = withClientPort(combined ? controller : Ports.NONE, clientPort)
                    .with(DIRECT, freePort());
            for (String listener : blueprint.listeners().keySet()) {
                int bound = freePort();
                IntUnaryOperator advertised = blueprint.advertisedPorts().getOrDefault(listener, port -> port);
                ports = ports.with(listener, bound, advertised.applyAsInt(bound));
            }
            brokers.add(new Node(brokers.size() + 1, ports, workspace, settings));
        }
        nodes.addAll(brokers);
        return nodes;
    }

    private Ports withClientPort(Ports ports, int port) {
        return ports.with(CLIENT, blueprint.proxied() ? freePort() : port, port);
    }

    private int freePort() {
        return remember(Loopback.claimFreePort());
    }

    private int remember(int port) {
        claimedPorts.add(port);
        return port;
    }
}
