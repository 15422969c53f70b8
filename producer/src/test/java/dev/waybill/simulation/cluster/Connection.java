package dev.waybill.simulation.cluster;

import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.internal.wire.Produce;
import dev.waybill.internal.wire.Request;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.World;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.NetworkException;

/**
 * The path to a broker and the broker's end of it. Requests arrive in order and are served one at a time, even after
 * the producer has closed its end and moved on.
 */
final class Connection {
    /** A late copy of one of these can lead the coordinator to fence the very producer that sent it. */
    private static final Set<Api> CAN_FENCE =
            EnumSet.of(Api.INIT_PRODUCER_ID, Api.ADD_PARTITIONS_TO_TXN, Api.ADD_OFFSETS_TO_TXN);

    private final World world;
    private final Cluster cluster;
    private final Broker broker;
    private final ModelLink link;

    /** What the broker has yet to read. Each step calls {@link #next} when the broker is free again. */
    private final Deque<Runnable> inbound = new ArrayDeque<>();

    private final boolean knowsNoBrokers;
    private int writesUnderWay;
    private boolean busy;
    private boolean severed;
    private long lastReplyNs;

    Connection(World world, Cluster cluster, Broker broker, ModelLink link) {
        this.world = world;
        this.cluster = cluster;
        this.broker = broker;
        this.link = link;
        this.knowsNoBrokers = cluster.script != null && cluster.script.connectionsWithoutMetadata-- > 0;
        broker.accept(this);
    }

    void carry(Request<?> request, short version, List<Batch> batches) {
        if (!severed && world.injects(Fault.LOST_REQUEST)) {
            sever();
        }
        writesUnderWay += batches.size();
        long arrivalNs = world.nowNs() + (straggles(request) ? straggle() : travelNs(Fault.LATE_REQUEST));
        long serviceNs = cluster.script == null || batches.isEmpty() ? 0 : cluster.script.serviceNs(batches);
        enqueue(() -> world.after(
                Math.max(0, arrivalNs - world.nowNs()) + serviceNs, () -> serve(request, version, batches)));
    }

    boolean hasWritesUnderWay() {
        return busy && !severed && writesUnderWay > 0;
    }

    /** The producer has ended its output, so the broker closes once it has served the rest. */
    void endInput() {
        enqueue(() -> toProducer(0, () -> link.fail(new NetworkException("closed by the broker"))));
    }

    /** The producer has closed abruptly. What it wrote may yet arrive, or be discarded by a reset. */
    void abandon() {
        while (!inbound.isEmpty() && world.random().oneIn(3)) {
            inbound.removeLast();
        }
    }

    /** Nothing more gets through. The producer hears of it, or is left to time out. */
    void sever() {
        if (!severed) {
            severed = true;
            // In the end the operating system gives up, which is all that a producer with acks=0 can notice.
            long delayNs = world.random().oneIn(2) ? 0 : ModelNetwork.LONGEST_DELAY_MS * World.MS;
            toProducer(delayNs, () -> link.fail(new NetworkException("connection reset")));
        }
    }

    /** Transactions end seldom and a late end does most harm, so that request gets more chances. */
    private boolean straggles(Request<?> request) {
        int chances = request.api() == Api.END_TXN || request.api() == Api.TXN_OFFSET_COMMIT ? 4 : 1;
        return IntStream.range(0, chances).anyMatch(unused -> world.injects(Fault.STRAGGLER));
    }

    private long straggle() {
        toProducer(0, () -> link.fail(new NetworkException("connection reset")));
        return world.random().spanNs(1_500);
    }

    private void enqueue(Runnable step) {
        inbound.add(step);
        if (!busy) {
            next();
        }
    }

    private void next() {
        busy = !severed && !inbound.isEmpty();
        if (busy) {
            inbound.remove().run();
        }
    }

    private void serve(Request<?> request, short version, List<Batch> batches) {
        if (severed) {
            return;
        }
        writesUnderWay -= batches.size();
        world.trace("%s serves %s from %s", broker, request.api(), link);
        if (link.isClosed() && CAN_FENCE.contains(request.api())) {
            cluster.coordinator().noteLateRequest();
        }
        int throttleMs = throttleMs(request);
        Consumer<Object> respond = reply -> {
            if (request.expectsReply()) {
                send(reply);
            } else if (((Produce.Reply) reply)
                    .results().stream().anyMatch(result -> result.error() != ErrorCode.NONE)) {
                // Hanging up is a broker's only way to report an error with acks=0.
                sever();
            }
            world.after(throttleMs * World.MS, this::next);
        };
        if (request instanceof Produce.Call call) {
            new ProduceHandler(world, cluster, broker, call, version, throttleMs, respond).handle(batches);
        } else if (knowsNoBrokers && request.api() == Api.METADATA) {
            ErrorCode error = version >= 13 ? ErrorCode.REBOOTSTRAP_REQUIRED : ErrorCode.NONE;
            respond.accept(new Metadata.Reply(List.of(), Cluster.ID, error, List.of(), 0));
        } else {
            respond.accept(new ControlHandler(world, cluster, broker, version, throttleMs).handle(request));
        }
    }

    private int throttleMs(Request<?> request) {
        if (cluster.script != null && request.api() == Api.PRODUCE) {
            return cluster.script.takeThrottleMs();
        }
        return world.injects(Fault.THROTTLE) ? world.random().between(1, 600) : 0;
    }

    private void send(Object reply) {
        if (!severed && world.injects(Fault.LOST_REPLY)) {
            sever();
        }
        if (!severed && !(cluster.script != null && cluster.script.losesReplies)) {
            toProducer(travelNs(Fault.LATE_REPLY), () -> link.receive(reply));
        }
    }

    private void toProducer(long delayNs, Runnable event) {
        lastReplyNs = Math.max(lastReplyNs, world.nowNs() + delayNs);
        world.after(lastReplyNs - world.nowNs(), event);
    }

    private long travelNs(Fault delay) {
        if (cluster.script != null) {
            return cluster.script.roundTripNs / 2 + world.random().between(0, cluster.script.jitterNs);
        }
        return world.random().spanNs(world.injects(delay) ? ModelNetwork.LONGEST_DELAY_MS : cluster.latencyMs);
    }
}
