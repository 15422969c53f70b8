package dev.waybill.internal.engine.cluster;

import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.link.WrongBrokerException;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.Metadata;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/**
 * A connection to any one broker, for questions that any can answer. It carries no records, so a question never queues
 * behind a write that waits for replicas. On failure it tries every known broker and then the bootstrap addresses.
 */
public final class ControlChannel {
    private static final int FAILURES_NAMED = 3;

    /** However short the rebootstrap trigger, a bootstrap address has this long to answer, or none ever could. */
    private static final long SHORTEST_BOOTSTRAP_WAIT_NS = 1000 * Nanos.PER_MS;

    private final EngineContext context;
    private final List<Endpoint> bootstrap;
    private final ArrayDeque<Endpoint> untried = new ArrayDeque<>();
    private final Map<String, String> failures = new LinkedHashMap<>();
    private final List<Consumer<KafkaException>> refusalListeners = new ArrayList<>();
    private List<Endpoint> brokers = List.of();
    private @Nullable Connection current;
    private @Nullable Endpoint lastLeft;
    private int failedRounds;
    private long notBeforeNs;

    public ControlChannel(EngineContext context, List<Endpoint> bootstrap) {
        this.context = context;
        this.bootstrap = bootstrap;
    }

    /** Adds someone to tell when a broker refuses the connection, say for a wrong password. */
    public void onRefusal(Consumer<KafkaException> listener) {
        refusalListeners.add(listener);
    }

    /** A connection that can take a request now, or null while one is being found. */
    public @Nullable Connection connection() {
        if (current == null) {
            if (!context.timers().reached(notBeforeNs)) {
                return null;
            }
            current = new Connection(context, nextAddress(), failedRounds, this::failed);
        }
        Connection connection = current;
        return connection.prepare() && canAskForMetadata(connection) ? connection : null;
    }

    private boolean canAskForMetadata(Connection connection) {
        if (context.settings().metadata().createTopics()
                || connection.highestVersion(Api.METADATA) >= Metadata.FIRST_VERSION_WITH_CREATION_FLAG) {
            return true;
        }
        connection.close("the broker is too old");
        failed(new UnsupportedVersionException(connection.endpoint()
                + " is too old for waybill.create.topics=false: upgrade it, or leave that setting out"));
        return false;
    }

    /** Why the cluster cannot be reached, or null if nothing is known to be wrong. */
    public @Nullable String trouble() {
        String obstacle = current == null ? null : current.obstacle();
        if (!failures.isEmpty()) {
            return failures.values().stream().limit(FAILURES_NAMED).collect(Collectors.joining("; "));
        }
        if (current != null && obstacle == null && current.inFlight() > 0) {
            return current.endpoint() + " has not answered";
        }
        return obstacle == null ? null : "no end yet to " + obstacle;
    }

    /** Whether a connection has failed since a broker last answered. */
    public boolean hasFailed() {
        return !failures.isEmpty();
    }

    public void checkTimeouts() {
        if (current != null) {
            current.checkTimeouts();
        }
    }

    public void close(String reason) {
        Connection closing = current;
        current = null;
        if (closing != null) {
            lastLeft = closing.endpoint();
            closing.close(reason);
        }
    }

    /** A broker has answered, and these are the cluster's. */
    void reached(Collection<Endpoint> clusterBrokers) {
        brokers = List.copyOf(clusterBrokers);
        untried.clear();
        failures.clear();
        failedRounds = 0;
    }

    /** Moves to another broker if that disturbs nothing, since this one's view may be stale. */
    void tryAnotherBroker() {
        if (brokers.size() != 1 && current != null && current.inFlight() == 0) {
            close("another broker may know more");
        }
    }

    /** Starts again from the bootstrap addresses or, if one of them is in use and lists no brokers, tries the next. */
    void rebootstrap() {
        if (!brokers.isEmpty()) {
            brokers = List.of();
            untried.clear();
            close("the producer is bootstrapping again");
        } else if (current != null && hasHadItsChance(current)) {
            close("the producer is bootstrapping again");
        }
    }

    private boolean hasHadItsChance(Connection bootstrapping) {
        long waitNs = Math.max(
                SHORTEST_BOOTSTRAP_WAIT_NS, context.settings().metadata().rebootstrapAfterNs() / 2);
        return bootstrapping.isReady() && (bootstrapping.inFlight() == 0 || bootstrapping.silenceNs() >= waitNs);
    }

    private Endpoint nextAddress() {
        if (untried.isEmpty()) {
            addShuffled(brokers);
            if (brokers.isEmpty() || context.settings().metadata().rebootstrap()) {
                addShuffled(bootstrap);
            }
        }
        return untried.removeFirst();
    }

    private void addShuffled(List<Endpoint> endpoints) {
        List<Endpoint> shuffled = new ArrayList<>(endpoints);
        Collections.shuffle(shuffled, context.random());
        if (lastLeft != null && shuffled.remove(lastLeft)) {
            shuffled.add(lastLeft);
        }
        untried.addAll(shuffled);
    }

    private void failed(KafkaException cause) {
        if (current != null) {
            lastLeft = current.endpoint();
            failures.put(lastLeft.address(), String.valueOf(cause.getMessage()));
            current = null;
        }
        if (cause instanceof WrongBrokerException) {
            rebootstrap();
        }
        if (untried.isEmpty()) {
            notBeforeNs = context.after(context.settings().connections().reconnectBackoff(), failedRounds++);
        }
        if (Connection.isRefusal(cause)) {
            refusalListeners.forEach(listener -> listener.accept(cause));
        }
    }
}
