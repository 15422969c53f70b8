package dev.waybill.internal.engine.session;

import dev.waybill.internal.buffer.Gate;
import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.connection.Context;
import dev.waybill.internal.engine.session.TransactionState.Offsets;
import dev.waybill.internal.engine.session.TransactionState.Phase;
import dev.waybill.internal.wire.AddOffsetsToTxn;
import dev.waybill.internal.wire.AddPartitionsToTxn;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.EndTxn;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.FindCoordinator;
import dev.waybill.internal.wire.InitProducerId;
import dev.waybill.internal.wire.Request;
import dev.waybill.internal.wire.TxnOffsetCommit;
import dev.waybill.internal.wire.batch.ProducerId;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TransactionAbortedException;
import org.jspecify.annotations.Nullable;

/**
 * Carries out what {@link TransactionState} has been asked for, one coordinator call at a time.
 *
 * <p>Under transaction version 1 the epoch outlives a transaction, so a delayed copy of any request could act on the
 * next one. Whenever an attempt went unanswered, the epoch is therefore raised before anything more is sent. Version 2
 * raises it at every end.
 */
public final class TransactionalSession extends Session implements Coordinator.Listener {
    private static final int LAST_V1_PRODUCE = 11;
    private static final int LAST_V1_COORDINATOR_CALL = 4;

    private final ControlChannel control;
    private final TransactionState state;
    private final String transactionalId;
    private final Coordinator coordinator;
    private @Nullable Coordinator groupCoordinator;
    private @Nullable CoordinatorCall<?> call;

    /** Whether {@link #call} only adds to the transaction, and so is pointless once that is doomed. */
    private boolean callAdds;

    private ProducerId producer = ProducerId.NONE;
    private boolean v2;
    private boolean needsNewEpoch;

    // The open transaction.
    private final Set<TopicPartition> added = new HashSet<>();
    private final Set<TopicPartition> toAdd = new LinkedHashSet<>();
    private final Set<String> addedGroups = new HashSet<>();
    private boolean begunAtCoordinator;
    private boolean epochSpoilt;

    public TransactionalSession(Context context, ControlChannel control, TransactionState state, String id) {
        super(context);
        this.control = control;
        this.state = state;
        this.transactionalId = id;
        this.coordinator = coordinator(FindCoordinator.KeyType.TRANSACTION, id);
        control.onRefusal(this::turnedAway);
    }

    @Override
    public ProducerId producer() {
        return producer;
    }

    @Override
    public boolean admits(TopicPartition partition) {
        if (needsNewEpoch) {
            return false;
        }
        boolean joined = v2 || added.contains(partition);
        if (!joined && toAdd.add(partition)) {
            context.agenda().again();
        }
        return joined;
    }

    @Override
    public String waitingFor() {
        return call == null ? "its turn to join the transaction" : call.waitingFor();
    }

    @Override
    public int produceVersionCeiling() {
        return v2 ? Short.MAX_VALUE : LAST_V1_PRODUCE;
    }

    @Override
    public void batchSent() {
        begunAtCoordinator = true;
    }

    @Override
    public void attemptInDoubt() {
        epochSpoilt = true;
    }

    @Override
    public void batchFailed(KafkaException cause, boolean attempted) {
        epochSpoilt |= attempted;
        state.recordFailed(cause);
        refuseIfDoomed();
    }

    @Override
    public void halt(KafkaException cause) {
        if (!isHalted()) {
            super.halt(cause);
            state.halted(Gate.errorState(cause, "close it and make a new one"));
            coordinator.forget("the producer has stopped");
            forgetGroupCoordinator();
        }
    }

    @Override
    public boolean isEnding() {
        return state.phase() == Phase.COMMITTING;
    }

    @Override
    public boolean windDown() {
        if (state.phase() == Phase.OPEN && !isHalted()) {
            state.abortIfOpen();
            context.agenda().again();
        }
        Phase phase = state.phase();
        return isHalted() || (phase != Phase.COMMITTING && phase != Phase.ABORTING && !needsNewEpoch);
    }

    @Override
    public void work() {
        if (isHalted()) {
            return;
        }
        if (refuseIfDoomed()) {
            giveUpAdding();
        }
        if (call != null && call.isDone()) {
            call = null;
        }
        if (call == null) {
            startNextCall();
        }
        if (call != null) {
            call.work();
        }
        state.setWaitingFor(call == null ? "the verdicts of its records, see health()" : call.waitingFor());
        coordinator.checkTimeouts();
        if (groupCoordinator != null) {
            groupCoordinator.checkTimeouts();
        }
    }

    /** Makes unsent records fail once the transaction cannot commit, and says whether that is so. */
    private boolean refuseIfDoomed() {
        KafkaException error = state.error();
        boolean doomed = error != null || state.phase() == Phase.ABORTING;
        if (doomed && refusal() == null) {
            refuse(
                    error == null
                            ? new TransactionAbortedException("The record's transaction was aborted")
                            : Exceptions.reworded(error, "The record's transaction failed: " + error.getMessage()));
        }
        return doomed;
    }

    private void giveUpAdding() {
        KafkaException error = state.error();
        if (call != null && callAdds && call.isHarmless()) {
            epochSpoilt |= call.wasEverInDoubt();
            call = null;
        }
        if (error == null) {
            state.failOffsets(new TransactionAbortedException("The transaction was aborted"));
            return;
        }
        state.failOffsets(Gate.errorState(error, "abort the transaction"));
        if (state.phase() == Phase.COMMITTING) {
            state.commitFailed(error);
        }
    }

    private void startNextCall() {
        // The phase is read first: once it shuts the gate, the ledger knows every record of the transaction.
        Phase phase = state.phase();
        boolean drained = context.buffer().ledger().isAllDecided();
        Offsets offsets = state.nextOffsets();
        if (phase == Phase.INITIALISING || needsNewEpoch) {
            init();
        } else if (refusal() != null) {
            if (phase == Phase.ABORTING && drained) {
                end(false);
            }
        } else if (!toAdd.isEmpty()) {
            addPartitions();
        } else if (offsets != null) {
            sendOffsets(offsets);
        } else if (phase == Phase.COMMITTING && drained && state.decideCommit()) {
            end(true);
        }
    }

    private void init() {
        int timeoutMs = context.settings().delivery().transactionTimeoutMs();
        start(
                coordinator,
                new InitProducerId.Call(transactionalId, timeoutMs, producer.id(), producer.epoch()),
                InitProducerId.Reply::error,
                reply -> initialised(new ProducerId(reply.producerId(), reply.epoch())),
                this::initRefused);
    }

    private void initialised(ProducerId granted) {
        producer = granted;
        v2 = context.cluster().hasTransactionsV2();
        if (!needsNewEpoch) {
            state.ready();
        }
        needsNewEpoch = false;
        epochSpoilt = false;
        changed();
    }

    private void initRefused(ErrorCode error) {
        KafkaException cause = TransactionErrors.exception(Api.INIT_PRODUCER_ID, error, "");
        boolean lacksRight = error == ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED
                || error == ErrorCode.CLUSTER_AUTHORIZATION_FAILED;
        if (lacksRight && !needsNewEpoch) {
            state.initFailed(cause);
        } else {
            halt(cause);
        }
    }

    private void addPartitions() {
        Set<TopicPartition> joining = new LinkedHashSet<>(toAdd);
        start(
                coordinator,
                new AddPartitionsToTxn.Call(transactionalId, producer.id(), producer.epoch(), List.copyOf(joining)),
                reply -> TransactionErrors.worst(reply.errors()),
                reply -> {
                    begunAtCoordinator = true;
                    added.addAll(joining);
                    toAdd.removeAll(joining);
                    changed();
                },
                error -> additionRefused(
                        Api.ADD_PARTITIONS_TO_TXN, error, TransactionErrors.forPartitions(error, joining)));
    }

    private void sendOffsets(Offsets offsets) {
        ConsumerGroupMetadata group = offsets.group();
        if (!v2 && !addedGroups.contains(group.groupId())) {
            addGroup(group.groupId());
            return;
        }
        if (groupCoordinator == null || !groupCoordinator.key().equals(group.groupId())) {
            forgetGroupCoordinator();
            groupCoordinator = coordinator(FindCoordinator.KeyType.GROUP, group.groupId());
        }
        begunAtCoordinator = true;
        start(
                groupCoordinator,
                new TxnOffsetCommit.Call(
                        transactionalId,
                        producer.id(),
                        producer.epoch(),
                        group.groupId(),
                        group.generationId(),
                        group.memberId(),
                        group.groupInstanceId().orElse(null),
                        offsets.offsets()),
                reply -> TransactionErrors.worst(reply.errors()),
                reply -> state.offsetsSent(offsets),
                error -> offsetsRefused(Api.TXN_OFFSET_COMMIT, error));
    }

    private void addGroup(String groupId) {
        start(
                coordinator,
                new AddOffsetsToTxn.Call(transactionalId, producer.id(), producer.epoch(), groupId),
                AddOffsetsToTxn.Reply::error,
                reply -> {
                    begunAtCoordinator = true;
                    addedGroups.add(groupId);
                },
                error -> offsetsRefused(Api.ADD_OFFSETS_TO_TXN, error));
    }

    private void offsetsRefused(Api api, ErrorCode error) {
        KafkaException cause = TransactionErrors.exception(api, error, "");
        additionRefused(api, error, cause);
        state.failOffsets(cause);
    }

    private void additionRefused(Api api, ErrorCode error, KafkaException cause) {
        if (TransactionErrors.isAbortable(api, error)) {
            epochSpoilt |= error == ErrorCode.UNKNOWN_PRODUCER_ID;
            state.recordFailed(cause);
        } else {
            halt(cause);
        }
    }

    private void end(boolean commit) {
        // An addition that went unanswered may have begun it, and raising the epoch of an open one would fence us.
        if (!begunAtCoordinator && (commit || !epochSpoilt)) {
            ended(null);
            return;
        }
        start(
                coordinator,
                new EndTxn.Call(transactionalId, producer.id(), producer.epoch(), commit),
                EndTxn.Reply::error,
                reply -> ended(v2 ? new ProducerId(reply.producerId(), reply.epoch()) : null),
                error -> endRefused(commit, error));
    }

    private void endRefused(boolean commit, ErrorCode error) {
        boolean inDoubt = commit && call != null && call.wasEverInDoubt();
        String note = inDoubt ? ". An earlier attempt went unanswered, so the commit may have taken effect" : "";
        KafkaException cause = TransactionErrors.exception(Api.END_TXN, error, note);
        boolean neverBegun = !begunAtCoordinator && error == ErrorCode.INVALID_TXN_STATE;
        epochSpoilt = true;
        if (commit && !inDoubt && TransactionErrors.isAbortable(Api.END_TXN, error)) {
            state.commitFailed(cause);
        } else if (!commit && (error == ErrorCode.UNKNOWN_PRODUCER_ID || neverBegun)) {
            ended(null);
        } else {
            halt(cause);
        }
    }

    /** The transaction is over. {@code next} is the id that its end brought, if it brought one. */
    private void ended(@Nullable ProducerId next) {
        boolean upgraded = !v2 && context.cluster().hasTransactionsV2();
        if (next != null && next.id() >= 0) {
            producer = next;
            epochSpoilt = false;
        }
        needsNewEpoch = epochSpoilt || upgraded;
        v2 &= context.cluster().hasTransactionsV2();
        added.clear();
        toAdd.clear();
        addedGroups.clear();
        begunAtCoordinator = false;
        stopRefusing();
        state.ready();
        changed();
    }

    private <R> void start(
            Coordinator to,
            Request<R> request,
            Function<R, ErrorCode> errorOf,
            Consumer<R> onSuccess,
            Consumer<ErrorCode> onError) {
        Api api = request.api();
        boolean versioned = api == Api.END_TXN || api == Api.TXN_OFFSET_COMMIT;
        int ceiling = versioned && !v2 ? LAST_V1_COORDINATOR_CALL : Short.MAX_VALUE;
        callAdds = api != Api.END_TXN && api != Api.INIT_PRODUCER_ID;
        call = new CoordinatorCall<>(context, to, request, ceiling, errorOf, afterCall(onSuccess), afterCall(onError));
    }

    private <T> Consumer<T> afterCall(Consumer<T> action) {
        return result -> {
            epochSpoilt |= call != null && call.wasEverInDoubt();
            action.accept(result);
            context.agenda().again();
        };
    }

    private Coordinator coordinator(FindCoordinator.KeyType type, String key) {
        return new Coordinator(context, control, new FindCoordinator.Call(type, key), this);
    }

    private void forgetGroupCoordinator() {
        if (groupCoordinator != null) {
            groupCoordinator.forget("its group is no longer used");
        }
    }

    @Override
    public void notFound(ErrorCode error) {
        if (call != null) {
            call.fail(error);
        }
    }

    @Override
    public void turnedAway(KafkaException cause) {
        if (state.phase() == Phase.INITIALISING && (call == null || call.isHarmless())) {
            call = null;
            state.initFailed(cause);
        }
    }
}
