package dev.waybill.internal.engine.connection;

import dev.waybill.internal.link.Link;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.Request;
import dev.waybill.internal.wire.Throttled;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** The conversation with one address, over as many links as it takes: back-off, timeouts and throttling. */
public final class Connection implements Link.Listener {
    private final EngineContext context;
    private final Settings.Connections settings;
    private final Endpoint endpoint;
    private final Consumer<KafkaException> onFailure;
    private final ArrayDeque<Outstanding<?>> outstanding = new ArrayDeque<>();

    private @Nullable Link link;
    private ApiVersions.@Nullable Reply versions;

    private boolean finishing;
    private int failures;
    private @Nullable String lastFailure;
    private long reconnectNs;
    private long connectedAtNs;
    private long setupDeadlineNs;
    private long setupNs;
    private long throttledUntilNs;
    private long lastUsedNs;

    /**
     * Makes a closed connection.
     *
     * @param earlierFailures lengthens the first set-up timeout and back-off
     * @param onFailure hears why a link ended, unless we ended it on purpose, after its requests have heard
     */
    public Connection(
            EngineContext context, Endpoint endpoint, int earlierFailures, Consumer<KafkaException> onFailure) {
        this.context = context;
        this.settings = context.settings().connections();
        this.endpoint = endpoint;
        this.failures = earlierFailures;
        this.onFailure = onFailure;
    }

    /** Whether trying again cannot cure this failure, but only a change of settings. */
    public static boolean isRefusal(KafkaException failure) {
        return failure instanceof AuthenticationException || failure instanceof UnsupportedVersionException;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /** Says whether a request can be sent now, and if not sees to it that one can be later. */
    public boolean prepare() {
        if (link == null && context.timers().reached(reconnectNs)) {
            boolean check = context.settings().metadata().checkCluster() && !endpoint.isBootstrap();
            link = context.network().connect(endpoint, check ? context.cluster().id() : null, this);
            connectedAtNs = context.now();
            setupDeadlineNs = context.after(settings.setupTimeout(), failures);
            context.timers().again();
        }
        return versions != null && !finishing && context.timers().reached(throttledUntilNs);
    }

    /** The highest version that both sides speak, or -1. The connection must be ready. */
    public short highestVersion(Api api) {
        return Objects.requireNonNull(versions).highest(api);
    }

    /** Sends at the highest version that both sides speak, up to {@code versionCeiling}. */
    public <R> void send(Request<R> request, int versionCeiling, ResponseHandler<R> handler) {
        ApiVersions.Reply offered = Objects.requireNonNull(versions);
        short version = offered.highest(request.api(), versionCeiling);
        if (version < request.minVersion()) {
            handler.onLost(
                    new UnsupportedVersionException(endpoint + offered.mismatch(request.api(), request.minVersion())),
                    false);
            return;
        }
        Outstanding<R> sent = new Outstanding<>(request, handler, context.now() + requestTimeoutNs());
        outstanding.addLast(sent);
        lastUsedNs = context.now();
        Objects.requireNonNull(link).send(request, version);
    }

    public <R> void send(Request<R> request, ResponseHandler<R> handler) {
        send(request, Short.MAX_VALUE, handler);
    }

    public int inFlight() {
        return outstanding.size();
    }

    public boolean isClosed() {
        return link == null;
    }

    /** Whether it is connected and logged in. It may still be throttled. */
    public boolean isReady() {
        return versions != null;
    }

    /** How long the last link took to become ready, which is at least one round trip. */
    public long setupNs() {
        return setupNs;
    }

    /** Sends nothing for this long. */
    public void pauseFor(int throttleMs) {
        throttledUntilNs = Math.max(throttledUntilNs, context.now() + Nanos.ofMs(throttleMs));
    }

    /** How long the oldest request has been out, or 0 if none is. */
    public long silenceNs() {
        Outstanding<?> oldest = outstanding.peekFirst();
        return oldest == null ? 0 : context.now() - (oldest.deadlineNs - requestTimeoutNs());
    }

    /** Closes the link if it has taken too long over something. Call it on every pass, after any sending. */
    public void checkTimeouts() {
        Timers timers = context.timers();
        Outstanding<?> oldest = outstanding.peekFirst();
        if (link == null) {
            return;
        } else if (versions == null) {
            if (timers.reached(setupDeadlineNs)) {
                fail(new TimeoutException(
                        endpoint + " did not get past " + link.stage() + " within socket.connection.setup.timeout.ms"));
            }
        } else if (oldest != null) {
            if (timers.reached(oldest.deadlineNs)) {
                fail(new TimeoutException(
                        endpoint + " did not answer within request.timeout.ms (" + settings.requestTimeoutMs() + ")"));
            }
        } else if (timers.reached(lastUsedNs + (finishing ? requestTimeoutNs() : settings.maxIdleNs()))) {
            close("it was idle");
        }
    }

    /** Closes without losing requests that have left and expect no reply. {@link #isClosed} says when that is done. */
    public void finish() {
        if (link != null && versions != null && !finishing) {
            finishing = true;
            lastUsedNs = context.now();
            link.finish();
        } else if (!finishing) {
            close("the producer is closing");
        }
    }

    /** Closes at once. Requests that are out are lost, with this reason. */
    public void close(String reason) {
        if (link != null) {
            link.close();
            ended(new NetworkException("The connection to " + endpoint + " was closed because " + reason));
        }
    }

    /** What keeps requests from being sent, to follow "waiting for", or null if nothing does. */
    public @Nullable String obstacle() {
        if (versions != null) {
            return context.now() < throttledUntilNs
                    ? "the end of a pause that " + endpoint + " imposed: the client is over its quota"
                    : null;
        }
        if (lastFailure != null) {
            return "a connection to " + endpoint + ": " + lastFailure;
        }
        return (link == null ? "a connection" : link.stage()) + " (" + endpoint + ")";
    }

    @Override
    public void onReady(ApiVersions.Reply brokerVersions) {
        versions = brokerVersions;
        setupNs = context.now() - connectedAtNs;
        context.cluster().learn(brokerVersions);

        failures = 0;
        lastFailure = null;
        lastUsedNs = context.now();
    }

    @Override
    public void onWritten() {
        Outstanding<?> left = oldestUnwritten();
        left.written = true;
        if (!left.request.expectsReply()) {
            outstanding.remove(left);
            left.handler.onSentOneWay();
        }
    }

    private Outstanding<?> oldestUnwritten() {
        for (Outstanding<?> sent : outstanding) {
            if (!sent.written) {
                return sent;
            }
        }
        throw new IllegalStateException("The link to " + endpoint + " wrote a request that was never sent");
    }

    @Override
    public void onReply(Object reply) {
        Outstanding<?> answered = outstanding.removeFirst();
        lastUsedNs = context.now();
        if (reply instanceof Throttled throttled && throttled.throttleMs() > 0) {
            // The broker will not read from this connection meanwhile, which is no reason to time a request out.
            pauseFor(throttled.throttleMs());
            outstanding.forEach(sent -> sent.deadlineNs = throttledUntilNs + requestTimeoutNs());
        }
        answered.answer(reply);
    }

    @Override
    public void onClosed(KafkaException cause) {
        boolean expected = finishing;
        reconnectNs = context.after(settings.reconnectBackoff(), failures++);
        lastFailure = cause.getMessage();
        ended(cause);
        if (!expected) {
            onFailure.accept(cause);
        }
    }

    private void fail(KafkaException cause) {
        Objects.requireNonNull(link).close();
        onClosed(cause);
    }

    private void ended(KafkaException cause) {
        List<Outstanding<?>> lost = List.copyOf(outstanding);
        outstanding.clear();
        link = null;
        versions = null;
        finishing = false;
        lost.forEach(sent -> sent.handler.onLost(cause, sent.written));
        context.timers().again();
    }

    private long requestTimeoutNs() {
        return Nanos.ofMs(settings.requestTimeoutMs());
    }

    private static final class Outstanding<R> {
        final Request<R> request;
        final ResponseHandler<R> handler;
        long deadlineNs;
        boolean written;

        Outstanding(Request<R> request, ResponseHandler<R> handler, long deadlineNs) {
            this.request = request;
            this.handler = handler;
            this.deadlineNs = deadlineNs;
        }

        @SuppressWarnings("unchecked") // A link answers each request with what that request read.
        void answer(Object reply) {
            handler.onReply((R) reply);
        }
    }
}
