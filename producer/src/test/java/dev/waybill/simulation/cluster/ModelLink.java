package dev.waybill.simulation.cluster;

import dev.waybill.internal.link.Link;
import dev.waybill.internal.link.WrongBrokerException;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.Produce;
import dev.waybill.internal.wire.Request;
import dev.waybill.internal.wire.Throttled;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.World;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.SaslAuthenticationException;

/** The producer's end of a connection. It holds the engine to the contract of {@link Link}, and keeps its own part. */
final class ModelLink implements Link {
    /** A request that the socket has not fully taken, with a copy of its batches as they were when it was queued. */
    private record Queued(Request<?> request, short version, List<ByteBuffer> copies) {}

    private final World world;
    private final Cluster cluster;
    private final String name;
    private final Listener listener;
    private final Consumer<Runnable> onNetworkThread;
    private final Queue<Queued> unwritten = new ArrayDeque<>();
    private Connection connection;
    private int unanswered;
    private long throttledUntilNs;
    private boolean finishing;
    private boolean closed;

    ModelLink(World world, Cluster cluster, String name, Listener listener, Consumer<Runnable> onNetworkThread) {
        this.world = world;
        this.cluster = cluster;
        this.name = name;
        this.listener = listener;
        this.onNetworkThread = onNetworkThread;
    }

    void connect(Endpoint endpoint, boolean confirmIdentity) {
        world.trace("%s dials %s", name, endpoint);
        if (cluster == null) {
            world.after(World.MS, () -> fail(new NetworkException("no route to " + endpoint.address())));
        } else if (!world.injects(Fault.CONNECTION_HANGS)) {
            long handshakeNs = cluster.script == null ? 0 : 2 * cluster.script.roundTripNs + cluster.script.setupNs;
            world.after(handshakeNs + world.random().spanNs(3), () -> arrive(endpoint, confirmIdentity));
        }
    }

    @Override
    public void send(Request<?> request, short version) {
        world.check(connection != null && !closed && !finishing, "A request was sent on %s, which is not open", name);
        world.check(
                cluster.release.speaks(request.api(), version),
                "Brokers do not speak version %d of %s",
                version,
                request.api());
        world.check(world.nowNs() >= throttledUntilNs, "A request was sent on %s while it was throttled", name);
        List<ByteBuffer> copies = new ArrayList<>();
        if (request instanceof Produce.Call call) {
            if (cluster.script != null) {
                cluster.script.record(world.nowNs(), this, unanswered, call);
            }
            for (Produce.Part part : call.parts()) {
                copies.add(ByteBuffer.allocate(part.batch().remaining())
                        .put(part.batch().duplicate())
                        .flip());
            }
        }
        unanswered += request.expectsReply() ? 1 : 0;
        unwritten.add(new Queued(request, version, copies));
        if (unwritten.size() == 1) {
            startWrite();
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            world.trace("%s is closed", name);
            if (connection != null) {
                connection.abandon();
            }
        }
    }

    @Override
    public void finish() {
        finishing = true;
        if (connection == null) {
            world.after(0, () -> fail(new NetworkException("closed before it was ready")));
        } else if (unwritten.isEmpty()) {
            connection.endInput();
        }
    }

    @Override
    public String stage() {
        return "the connection";
    }

    boolean isClosed() {
        return closed;
    }

    void receive(Object reply) {
        report(() -> {
            if (world.isTracing()) {
                world.trace("%s <- %s", name, Messages.describe(reply));
            }
            throttledUntilNs = world.nowNs() + ((Throttled) reply).throttleMs() * World.MS;
            unanswered--;
            listener.onReply(reply);
        });
    }

    void fail(KafkaException cause) {
        report(() -> {
            world.trace("%s fails: %s", name, cause.getMessage());
            close();
            listener.onClosed(cause);
        });
    }

    /** The bootstrap name leads to any broker that is up; an advertised address, to whoever listens there now. */
    private void arrive(Endpoint endpoint, boolean confirmIdentity) {
        List<Broker> listening = cluster.brokers().stream()
                .filter(broker -> broker.isUp() && (endpoint.isBootstrap() || broker.port() == endpoint.port()))
                .toList();
        if (listening.isEmpty() || world.injects(Fault.CONNECTION_REFUSED)) {
            fail(new NetworkException("connection refused by " + endpoint.address()));
            return;
        }
        if (cluster.script != null && !endpoint.isBootstrap() && !isLetIn(endpoint)) {
            return;
        }
        Broker broker = world.random().pick(listening);
        if (confirmIdentity && broker.id != endpoint.nodeId() && cluster.release.speaks(Api.API_VERSIONS, 5)) {
            fail(new WrongBrokerException(endpoint.address() + " is " + broker));
            return;
        }
        report(() -> {
            world.trace("%s reaches %s", name, broker);
            connection = new Connection(world, cluster, broker, this);
            listener.onReady(cluster.versions());
        });
    }

    private boolean isLetIn(Endpoint endpoint) {
        if (!cluster.script.accepts(this)) {
            fail(new NetworkException(endpoint + " has too many connections"));
            return false;
        } else if (cluster.script.loginsToFail-- > 0) {
            fail(new SaslAuthenticationException(endpoint + " refused the login"));
            return false;
        }
        return true;
    }

    private void startWrite() {
        long delayNs = world.injects(Fault.HALF_WRITTEN)
                ? world.random().spanNs(ModelNetwork.LONGEST_DELAY_MS)
                : world.random().between(0, 50_000);
        boolean cut = world.injects(Fault.CUT_WHILE_WRITING);
        world.after(
                delayNs, cut ? () -> fail(new NetworkException("reset while writing")) : () -> report(this::endWrite));
    }

    private void endWrite() {
        Queued queued = unwritten.remove();
        List<Batch> batches = queued.request instanceof Produce.Call call ? readBatches(call, queued) : List.of();
        if (world.isTracing()) {
            world.trace("%s -> %s", name, Messages.describe(queued.request, batches));
        }
        connection.carry(queued.request, queued.version, batches);
        if (!unwritten.isEmpty()) {
            startWrite();
        } else if (finishing) {
            connection.endInput();
        }
        listener.onWritten();
    }

    /** The socket reads the buffers only now, so any change since the request was queued would have gone out. */
    private List<Batch> readBatches(Produce.Call call, Queued queued) {
        List<Batch> batches = new ArrayList<>();
        Set<TopicPartition> partitions = new HashSet<>();
        for (Produce.Part part : call.parts()) {
            world.check(
                    part.batch().equals(queued.copies.get(batches.size())),
                    "A batch changed while %s was writing it",
                    name);
            world.check(partitions.add(part.partition()), "A request has two batches for %s", part.partition());
            world.check(
                    queued.version < Produce.FIRST_VERSION_WITH_TOPIC_IDS
                            || !part.topicId().equals(Uuid.ZERO_UUID),
                    "A request lacks a topic id");
            Batch batch = Batch.read(world, part.batch());
            world.check(
                    batch.transactional() == (call.transactionalId() != null),
                    "A batch has the wrong transactional flag");
            Partition partition = cluster.partition(part.partition());
            world.check(
                    partition == null || cluster.expectsStaleResends() || !partition.log.hasForgotten(batch),
                    "The broker has forgotten %s by the time of its retry",
                    batch);
            cluster.departed(batch);
            batches.add(batch);
        }
        world.check(!batches.isEmpty(), "A produce request is empty");
        return batches;
    }

    private void report(Runnable event) {
        if (!closed) {
            onNetworkThread.accept(event);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
