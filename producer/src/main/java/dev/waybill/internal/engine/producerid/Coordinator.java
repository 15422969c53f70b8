package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ErrorAdvice;
import dev.waybill.internal.engine.connection.ResponseHandler;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.FindCoordinator;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Finds the broker that coordinates one transactional id or group, and keeps a connection of its own to it. */
final class Coordinator implements ResponseHandler<FindCoordinator.Reply> {
    /** Hears what asking again will not cure. */
    interface Listener {
        void notFound(Coordinator sought, ErrorCode error);

        void connectionRefused(KafkaException cause);
    }

    private final EngineContext context;
    private final ControlChannel control;
    private final FindCoordinator.Call question;
    private final Listener listener;
    private @Nullable Connection connection;
    private boolean asking;
    private int failures;
    private long notBeforeNs;
    private @Nullable String lastTrouble;

    Coordinator(EngineContext context, ControlChannel control, FindCoordinator.Call question, Listener listener) {
        this.context = context;
        this.control = control;
        this.question = question;
        this.listener = listener;
    }

    String key() {
        return question.key();
    }

    /** False while it is being looked for, which it is again after any failure to reach it. */
    boolean isFound() {
        return connection != null;
    }

    /** A connection that can take a request now, or null while one is being found. */
    @Nullable
    Connection connection() {
        if (connection != null) {
            return connection.prepare() ? connection : null;
        }
        Connection anyBroker = !asking && context.timers().reached(notBeforeNs) ? control.connection() : null;
        if (anyBroker != null) {
            asking = true;
            anyBroker.send(question, this);
        }
        return null;
    }

    /** What stands between us and the coordinator, or null. */
    @Nullable
    String trouble() {
        String current = connection == null ? control.trouble() : connection.obstacle();
        return lastTrouble != null ? lastTrouble : current;
    }

    /** The coordinator has answered as one. */
    void confirmed() {
        failures = 0;
        lastTrouble = null;
    }

    /** Closes the connection, and looks for the coordinator afresh when one is next needed. */
    void forget(String reason) {
        Connection closing = connection;
        connection = null;
        if (closing != null) {
            closing.close(reason);
        }
    }

    void checkTimeouts() {
        if (connection != null) {
            connection.checkTimeouts();
        }
    }

    @Override
    public void onReply(FindCoordinator.Reply reply) {
        asking = false;
        Endpoint found = reply.coordinator();
        if (reply.error() == ErrorCode.NONE && found != null) {
            connection = new Connection(context, found, failures, this::failed);
            return;
        }
        backOff(ErrorAdvice.explain(reply.error(), reply.message()));
        if (reply.error() != ErrorCode.NONE && !reply.error().isRetriable()) {
            listener.notFound(this, reply.error());
        }
    }

    @Override
    public void onLost(KafkaException cause, boolean mayHaveArrived) {
        asking = false;
        backOff(cause.getMessage());
        if (cause instanceof UnsupportedVersionException) {
            listener.notFound(this, ErrorCode.UNSUPPORTED_VERSION);
        }
    }

    private void failed(KafkaException cause) {
        connection = null;
        backOff(cause.getMessage());
        if (Connection.isRefusal(cause)) {
            listener.connectionRefused(cause);
        }
    }

    private void backOff(@Nullable String trouble) {
        lastTrouble = trouble;
        notBeforeNs = context.retryTime(failures++);
    }
}
