package dev.waybill.internal.engine.telemetry;

import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ResponseHandler;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.GetTelemetrySubscriptions;
import dev.waybill.internal.wire.GetTelemetrySubscriptions.Subscription;
import dev.waybill.internal.wire.PushTelemetry;
import dev.waybill.internal.wire.Request;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the cluster which metrics it wants, and pushes them at its interval and once more at {@code close}. A broker
 * offers the two requests only if it has a receiver plug-in. Until one does, this opens no connection and sets no timer.
 */
public final class TelemetrySender {
    private static final Logger LOG = LoggerFactory.getLogger(TelemetrySender.class);

    /** Kafka's default, for as long as the cluster has named no interval. */
    private static final long DEFAULT_INTERVAL_NS = Nanos.ofMs(300_000);

    /** How long {@code close} waits for the last push, which is not worth waiting out an outage for. */
    private static final long LAST_PUSH_NS = Nanos.ofMs(2000);

    private enum State {
        IDLE,
        COLLECTING,
        IN_FLIGHT,
        ENDED
    }

    private final EngineContext context;
    private final ControlChannel control;
    private final CompletableFuture<Optional<Uuid>> firstId = new CompletableFuture<>();
    private volatile @Nullable TelemetrySource source;

    private State state = State.IDLE;
    private Uuid instanceId = Uuid.ZERO_UUID;
    private boolean idWanted;

    /** Null while the cluster wants nothing, or must be asked again. */
    private @Nullable Subscription subscription;

    private PushTelemetry.@Nullable Call collected;
    private long intervalNs = DEFAULT_INTERVAL_NS;
    private long dueNs;
    private long closeByNs = Nanos.NEVER;

    public TelemetrySender(EngineContext context, ControlChannel control) {
        this.context = context;
        this.control = control;
    }

    /** Any thread. Without a source, nothing is ever sent. */
    public void enable(TelemetrySource metrics) {
        source = metrics;
    }

    /** Any thread. Connects if need be. The result is empty if the broker that was asked takes no telemetry. */
    public Future<Optional<Uuid>> instanceId() {
        if (!firstId.isDone()) {
            context.shared().mailbox.post(() -> idWanted = !firstId.isDone());
        }
        return firstId;
    }

    public void work() {
        if (!context.cluster().takesTelemetry() && !idWanted) {
            return;
        }
        TelemetrySource metrics = source;
        if (collected != null) {
            push(collected);
        } else if (metrics != null && state == State.IDLE && context.timers().reached(dueNs)) {
            if (subscription == null) {
                send(new GetTelemetrySubscriptions.Call(instanceId), this::subscribed);
            } else {
                collect(metrics, subscription);
            }
        }
    }

    /** Makes the last push, and says whether that is over. */
    public boolean shutDown() {
        if (subscription == null || state == State.ENDED) {
            return true;
        }
        if (!isClosing()) {
            closeByNs = context.now() + LAST_PUSH_NS;
            dueNs = context.now();
            context.timers().again();
        }
        return context.timers().reached(closeByNs);
    }

    /** The engine has stopped, or the cluster will take nothing from this client. */
    public void stop() {
        state = State.ENDED;
        collected = null;
        idKnown(Optional.empty());
    }

    private boolean isClosing() {
        return closeByNs != Nanos.NEVER;
    }

    private void subscribed(GetTelemetrySubscriptions.Reply reply) {
        if (reply.error() != ErrorCode.NONE) {
            refused(reply.error());
            return;
        }
        if (instanceId.equals(Uuid.ZERO_UUID)) {
            instanceId = reply.clientInstanceId();
            LOG.info("Client telemetry registered with client instance id: {}", instanceId);
            idKnown(Optional.of(instanceId));
        }
        Subscription wanted = reply.subscription();
        intervalNs = wanted.pushIntervalMs() > 0 ? Nanos.ofMs(wanted.pushIntervalMs()) : DEFAULT_INTERVAL_NS;
        subscription = wanted.prefixes().isEmpty() ? null : wanted;
        // Clients that start together should not push together.
        double share = subscription == null ? 1 : 0.5 + context.random().nextDouble();
        idleFor((long) ((double) intervalNs * share));
    }

    private void collect(TelemetrySource metrics, Subscription wanted) {
        boolean last = isClosing();
        state = State.COLLECTING;
        metrics.collect(
                wanted,
                payload -> context.shared().mailbox.post(() -> {
                    if (state == State.COLLECTING) {
                        collected = new PushTelemetry.Call(instanceId, wanted.id(), last, payload);
                    }
                }));
    }

    private void push(PushTelemetry.Call call) {
        send(call, reply -> {
            if (call.terminating()) {
                stop();
            } else if (reply.error() == ErrorCode.NONE) {
                idleFor(isClosing() ? 0 : intervalNs);
            } else {
                refused(reply.error());
            }
        });
    }

    private void refused(ErrorCode error) {
        subscription = null;
        switch (error) {
            case UNKNOWN_SUBSCRIPTION_ID, UNSUPPORTED_COMPRESSION_TYPE -> idleFor(0);
            case THROTTLING_QUOTA_EXCEEDED -> idleFor(intervalNs);
            case TELEMETRY_TOO_LARGE -> {
                LOG.warn("The subscribed metrics exceed the broker's telemetry.max.bytes: subscribe to fewer");
                idleFor(intervalNs);
            }
            default -> {
                LOG.warn("Client telemetry has stopped, because the broker answered {}", error);
                stop();
            }
        }
    }

    private void idleFor(long waitNs) {
        state = State.IDLE;
        dueNs = context.now() + waitNs;
    }

    private void idKnown(Optional<Uuid> id) {
        idWanted = false;
        firstId.complete(id);
    }

    /** Does nothing while there is no connection, and is called again on the next pass. */
    private <R> void send(Request<R> request, Consumer<R> onReply) {
        Connection connection = control.connection();
        if (connection == null) {
            return;
        }
        state = State.IN_FLIGHT;
        collected = null;
        connection.send(request, new ResponseHandler<>() {
            @Override
            public void onReply(R reply) {
                onReply.accept(reply);
            }

            @Override
            public void onLost(KafkaException cause, boolean mayHaveArrived) {
                lost(cause);
            }
        });
    }

    private void lost(KafkaException cause) {
        if (cause instanceof UnsupportedVersionException) {
            idKnown(Optional.empty());
        }
        if (isClosing() || state == State.ENDED) {
            stop();
        } else {
            idleFor(idWanted ? context.retryTime(0) - context.now() : intervalNs);
            context.timers().again();
        }
    }
}
