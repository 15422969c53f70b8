package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.FindCoordinator;
import dev.waybill.internal.wire.FindCoordinator.KeyType;
import dev.waybill.internal.wire.InitProducerId;
import dev.waybill.internal.wire.Request;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Makes one call at a time, to the coordinator of the transactional id or of a consumer group. However a call ends, it
 * invalidates the epoch if one of its attempts went unanswered.
 */
final class Coordinators implements Coordinator.Listener {
    private final EngineContext context;
    private final ControlChannel control;
    private final TransactionEpoch epoch;
    private final Consumer<KafkaException> onConnectionRefused;
    private final Coordinator ofTransactions;
    private @Nullable Coordinator ofGroup;
    private @Nullable CoordinatorCall<?> call;

    /** {@code onConnectionRefused} hears when a coordinator refuses a connection, say for a wrong password. */
    Coordinators(
            EngineContext context,
            ControlChannel control,
            String transactionalId,
            TransactionEpoch epoch,
            Consumer<KafkaException> onConnectionRefused) {
        this.context = context;
        this.control = control;
        this.epoch = epoch;
        this.onConnectionRefused = onConnectionRefused;
        this.ofTransactions = coordinator(KeyType.TRANSACTION, transactionalId);
    }

    String transactionalId() {
        return ofTransactions.key();
    }

    /** Whether another call may be started. */
    boolean isIdle() {
        return call == null || call.isDone();
    }

    /** Whether a call is under way and has no connection that could carry it. */
    boolean isUnconnected() {
        return call != null && !call.isDone() && !call.coordinator().isFound();
    }

    /** Starts a call to the coordinator of the transactional id. {@code onError} hears only a definite error. */
    <R> void call(
            Request<R> request, Function<R, ErrorCode> errorOf, Consumer<R> onSuccess, Consumer<ErrorCode> onError) {
        start(ofTransactions, request, errorOf, onSuccess, onError);
    }

    /** As {@link #call}, to the coordinator of a group. */
    <R> void callGroup(
            String groupId,
            Request<R> request,
            Function<R, ErrorCode> errorOf,
            Consumer<R> onSuccess,
            Consumer<ErrorCode> onError) {
        if (ofGroup == null || !ofGroup.key().equals(groupId)) {
            forgetGroup("its group is no longer used");
            ofGroup = coordinator(KeyType.GROUP, groupId);
        }
        start(ofGroup, request, errorOf, onSuccess, onError);
    }

    void work() {
        if (call != null && !call.isDone()) {
            call.work();
        }
        ofTransactions.checkTimeouts();
        if (ofGroup != null) {
            ofGroup.checkTimeouts();
        }
    }

    /** What the call under way waits for, to follow those words, or {@code otherwise} if there is none. */
    String waitingFor(String otherwise) {
        return call == null || call.isDone() ? otherwise : call.waitingFor();
    }

    /** Whether the latest call had an attempt that went unanswered. */
    boolean wasEverInDoubt() {
        return call != null && call.wasEverInDoubt();
    }

    /** Whether the coordinator that answered the latest call, an InitProducerId, checked who was asking. */
    boolean checkedIdentity() {
        return call != null && call.brokerVersion() >= InitProducerId.FIRST_VERSION_WITH_IDENTITY;
    }

    /** Drops a call that only adds to the transaction, if that is harmless. */
    void dropAddition() {
        if (call != null && call.api() != Api.END_TXN && call.api() != Api.INIT_PRODUCER_ID) {
            boolean unused = drop();
        }
    }

    /** Drops the call, unless the coordinator may have acted on it. Returns true if none is left. */
    boolean drop() {
        if (call != null && !call.isDone() && call.isHarmless()) {
            invalidateEpochIfInDoubt();
            call = null;
        }
        return isIdle();
    }

    void close(String reason) {
        ofTransactions.forget(reason);
        forgetGroup(reason);
    }

    @Override
    public void notFound(Coordinator sought, ErrorCode error) {
        // A search can outlast the call that began it, and its refusal says nothing of a call to another coordinator.
        if (call != null && call.coordinator() == sought) {
            call.fail(error);
        }
    }

    @Override
    public void connectionRefused(KafkaException cause) {
        onConnectionRefused.accept(cause);
    }

    private <R> void start(
            Coordinator to,
            Request<R> request,
            Function<R, ErrorCode> errorOf,
            Consumer<R> onSuccess,
            Consumer<ErrorCode> onError) {
        int ceiling = epoch.versionCeiling(request.api());
        call = new CoordinatorCall<>(context, to, request, ceiling, errorOf, afterCall(onSuccess), afterCall(onError));
    }

    private <T> Consumer<T> afterCall(Consumer<T> action) {
        return result -> {
            invalidateEpochIfInDoubt();
            action.accept(result);
            context.timers().again();
        };
    }

    private void invalidateEpochIfInDoubt() {
        if (wasEverInDoubt()) {
            epoch.invalidate();
        }
    }

    private Coordinator coordinator(KeyType type, String key) {
        return new Coordinator(context, control, new FindCoordinator.Call(type, key), this);
    }

    private void forgetGroup(String reason) {
        if (ofGroup != null) {
            ofGroup.forget(reason);
        }
    }
}
