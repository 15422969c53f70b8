package dev.waybill.internal.net;

import dev.waybill.internal.link.Link;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.net.channel.Authenticator;
import dev.waybill.internal.net.channel.SetupChannel;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.Request;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.NetworkException;
import org.jspecify.annotations.Nullable;

/**
 * A connection made ready for the engine: versions agreed, logged in, and logged in again before its session ends.
 * The engine sees nothing of the requests that this takes.
 */
final class BrokerLink implements Link, SetupChannel, FramedSocket.Owner {
    /** In order. */
    private enum Phase {
        OPENING,
        NEGOTIATING,
        LOGGING_IN,
        READY,
        RENEWING
    }

    private static final long NEVER = Long.MAX_VALUE;

    private final LoopContext loopContext;
    private final Security security;
    private final ProtocolCheck protocolCheck;
    private final Endpoint endpoint;
    private final Listener listener;
    private final Runnable onWritten;
    private final Consumer<Object> onReply;
    private final FramedSocket socket;
    private final Negotiation negotiation;

    /** The engine's requests that wait for the session to be renewed. */
    private final Queue<RoundTrip<?>> held = new ArrayDeque<>();

    private Phase phase = Phase.OPENING;
    private ApiVersions.@Nullable Reply brokerVersions;
    private @Nullable FramedSocket probe;
    private long loginStartedNs;
    private long renewAfterNs = NEVER;
    private boolean asked;
    private boolean answered;
    private boolean finishing;
    private boolean ended;

    BrokerLink(
            LoopContext loopContext,
            Security security,
            ProtocolCheck protocolCheck,
            String clientId,
            Endpoint endpoint,
            @Nullable String clusterId,
            Listener listener) {
        this.loopContext = loopContext;
        this.security = security;
        this.protocolCheck = protocolCheck;
        this.endpoint = endpoint;
        this.listener = listener;
        onWritten = listener::onWritten;
        onReply = this::onReply;
        socket = new FramedSocket(loopContext, endpoint, clientId, this);
        negotiation = new Negotiation(this, clusterId);
    }

    void open() {
        socket.open(security.layer());
    }

    @Override
    public void send(Request<?> request, short version) {
        if (phase == Phase.READY && renewAfterNs != NEVER && System.nanoTime() - loginStartedNs >= renewAfterNs) {
            renewSession();
        }
        asked = true;
        RoundTrip<?> trip = new RoundTrip<>(request, version, onWritten, onReply);
        if (phase == Phase.READY) {
            socket.send(trip);
        } else {
            held.add(trip);
        }
    }

    @Override
    public void close() {
        if (ended) {
            return;
        }
        ended = true;
        if (phase.compareTo(Phase.READY) < 0) {
            loopContext.connector().moveOn(endpoint);
        }
        held.clear();
        socket.close();
        if (probe != null) {
            probe.close();
        }
    }

    @Override
    public void finish() {
        finishing = true;
        if (phase == Phase.READY) {
            socket.finish();
        } else if (phase != Phase.RENEWING) {
            socket.close();
            loopContext
                    .blockingTasks()
                    .post(() -> end(new NetworkException("the connection to " + endpoint + " was given up")));
        }
    }

    @Override
    public String stage() {
        return switch (phase) {
            case OPENING ->
                switch (socket.stage()) {
                    case LOOKING_UP -> "the name lookup";
                    case CONNECTING -> "the connection to be accepted";
                    case SECURING, OPEN -> "the TLS handshake";
                };
            case NEGOTIATING -> "an answer to the first request";
            case LOGGING_IN, RENEWING -> "the SASL login";
            case READY -> "a reply";
        };
    }

    @Override
    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public <R> void ask(Request<R> request, short version, Consumer<R> then) {
        socket.send(new RoundTrip<>(request, version, () -> {}, then));
    }

    @Override
    public <T> void offload(Supplier<T> work, Consumer<T> then) {
        socket.offload(work, then);
    }

    @Override
    public void fail(KafkaException cause) {
        socket.fail(cause);
    }

    @Override
    public void onOpen() {
        phase = Phase.NEGOTIATING;
        negotiation.run(versions -> {
            brokerVersions = versions;
            if (security.authenticator() == null) {
                protocolCheck.ruleOutSasl(this, versions, () -> becomeReady(versions));
            } else {
                // A broker checks the cluster and node id only once the login is behind it.
                logIn(Phase.LOGGING_IN, () -> negotiation.run(this::becomeReady));
            }
        });
    }

    @Override
    public void onFailed(Throwable problem) {
        boolean hangUp = ConnectionErrors.isHangUp(problem) && !finishing;
        if (hangUp && asked && !answered && security.authenticator() == null) {
            protocolCheck.suspectSasl(endpoint);
        }
        KafkaException cause = ConnectionErrors.explain(endpoint, socket.stage(), hangUp ? moment() : "", problem);
        if (hangUp && socket.stage() == FramedSocket.Stage.SECURING) {
            probe = protocolCheck.ruleOutPlaintext(endpoint, cause, this::end);
        } else {
            end(cause);
        }
    }

    private String moment() {
        return switch (phase) {
            case OPENING -> " during the TLS handshake: check security.protocol, ssl.keystore.* and the broker's log";
            case NEGOTIATING -> " without answering: check that it is a Kafka listener, and security.protocol";
            case LOGGING_IN, RENEWING -> " during the SASL login: see the broker's log";
            case READY -> "";
        };
    }

    private void onReply(Object reply) {
        answered = true;
        listener.onReply(reply);
    }

    private void becomeReady(ApiVersions.Reply versions) {
        phase = Phase.READY;
        if (security.isOn()) {
            loopContext.listener().authenticated(true, security.authenticator() != null);
        }
        listener.onReady(versions);
    }

    private void logIn(Phase during, Runnable then) {
        phase = during;
        Authenticator authenticator = Objects.requireNonNull(security.authenticator());
        // The broker starts the session later than this, so counting from here errs on the safe side.
        loginStartedNs = System.nanoTime();
        authenticator.logIn(this, Objects.requireNonNull(brokerVersions), during == Phase.RENEWING, lifetimeMs -> {
            double share = ThreadLocalRandom.current().nextDouble(0.85, 0.95);
            renewAfterNs = lifetimeMs > 0 ? (long) (TimeUnit.MILLISECONDS.toNanos(lifetimeMs) * share) : NEVER;
            then.run();
        });
    }

    /** An idle connection may let its session lapse, as long as its next request is the one that renews it. */
    private void renewSession() {
        logIn(Phase.RENEWING, () -> {
            phase = Phase.READY;
            loopContext.listener().reauthenticated(true, System.nanoTime() - loginStartedNs);
            held.forEach(socket::send);
            held.clear();
            if (finishing) {
                socket.finish();
            }
        });
    }

    private void end(KafkaException cause) {
        if (ended) {
            return;
        }
        close();
        if (cause instanceof AuthenticationException) {
            if (phase == Phase.RENEWING) {
                loopContext.listener().reauthenticated(false, System.nanoTime() - loginStartedNs);
            } else {
                loopContext.listener().authenticated(false, false);
            }
        }
        listener.onClosed(cause);
    }
}
