package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ResponseHandler;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Request;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** One request to a coordinator, repeated unchanged until it has a definite answer. */
final class CoordinatorCall<R> implements ResponseHandler<R> {
    /** The last transaction's markers are written within moments, so waiting a whole back-off for them wastes time. */
    private static final long MARKER_WAIT_NS = 5 * Nanos.PER_MS;

    private final EngineContext context;
    private final Coordinator coordinator;
    private final Request<R> request;
    private final int versionCeiling;
    private final Function<R, ErrorCode> errorOf;
    private final Consumer<R> onSuccess;
    private final Consumer<ErrorCode> onError;
    private boolean inFlight;
    private boolean done;
    private boolean everInDoubt;
    private boolean inDoubt;
    private short brokerVersion = -1;
    private int failures;
    private long notBeforeNs;
    private @Nullable ErrorCode lastError;

    CoordinatorCall(
            EngineContext context,
            Coordinator coordinator,
            Request<R> request,
            int versionCeiling,
            Function<R, ErrorCode> errorOf,
            Consumer<R> onSuccess,
            Consumer<ErrorCode> onError) {
        this.context = context;
        this.coordinator = coordinator;
        this.request = request;
        this.versionCeiling = versionCeiling;
        this.errorOf = errorOf;
        this.onSuccess = onSuccess;
        this.onError = onError;
    }

    void work() {
        Connection connection = !inFlight && context.timers().reached(notBeforeNs) ? coordinator.connection() : null;
        if (connection != null) {
            inFlight = true;
            brokerVersion = connection.highestVersion(request.api());
            connection.send(request, versionCeiling, this);
        }
    }

    Api api() {
        return request.api();
    }

    /** The highest version of this request that the coordinator of the last attempt speaks. */
    short brokerVersion() {
        return brokerVersion;
    }

    Coordinator coordinator() {
        return coordinator;
    }

    boolean isDone() {
        return done;
    }

    /** Whether the coordinator is known not to have acted, so that the call can be dropped. */
    boolean isHarmless() {
        return !inFlight && !inDoubt;
    }

    /** Whether some attempt went unanswered, and so may yet take effect a second time. */
    boolean wasEverInDoubt() {
        return everInDoubt;
    }

    String waitingFor() {
        String trouble = lastError != null ? lastError.toString() : coordinator.trouble();
        return "the coordinator of " + coordinator.key() + " to accept " + request.api()
                + (trouble == null ? "" : ": " + trouble);
    }

    /** Ends the call with an error that was met on the way to the coordinator. */
    void fail(ErrorCode error) {
        if (!done && !inFlight) {
            done = true;
            onError.accept(error);
        }
    }

    @Override
    public void onReply(R reply) {
        ErrorCode error = errorOf.apply(reply);
        inFlight = false;
        if (error == ErrorCode.NONE) {
            coordinator.confirmed();
            done = true;
            onSuccess.accept(reply);
        } else if (error.isRetriable()) {
            retry(error);
        } else {
            fail(error);
        }
    }

    private void retry(ErrorCode error) {
        lastError = error;
        long backOffNs = context.retryTime(failures);
        notBeforeNs = error == ErrorCode.CONCURRENT_TRANSACTIONS
                ? Math.min(backOffNs, context.now() + MARKER_WAIT_NS * (failures + 1))
                : backOffNs;
        failures++;
        switch (error) {
            case COORDINATOR_NOT_AVAILABLE, NOT_COORDINATOR, REQUEST_TIMED_OUT -> {
                // These also answer a request that reached the coordinator's log and could not be replicated.
                doubt();
                coordinator.forget("it answered " + error);
            }
            case UNKNOWN_TOPIC_OR_PARTITION -> inDoubt = false; // It may never come, and must not hold up an abort.
            default -> {}
        }
    }

    @Override
    public void onLost(KafkaException cause, boolean mayHaveArrived) {
        inFlight = false;
        lastError = null;
        notBeforeNs = context.retryTime(failures++);
        if (mayHaveArrived) {
            doubt();
        } else if (cause instanceof UnsupportedVersionException) {
            fail(ErrorCode.UNSUPPORTED_VERSION);
        }
    }

    private void doubt() {
        inDoubt = true;
        everInDoubt = true;
    }
}
