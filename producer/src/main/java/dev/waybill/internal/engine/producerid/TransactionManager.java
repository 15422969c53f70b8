package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.buffer.SendState;
import dev.waybill.internal.buffer.Transaction;
import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.producerid.TransactionState.Phase;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.EndTxn;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.InitProducerId;
import dev.waybill.internal.wire.batch.ProducerId;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TransactionAbortedException;
import org.jspecify.annotations.Nullable;

/**
 * Carries out what {@link TransactionState} has been asked for. It chooses each next call to the {@link Coordinators}:
 * one that obtains an {@link TransactionEpoch}, one that adds {@link TransactionMembers}, or the one that ends the
 * transaction.
 */
public final class TransactionManager extends ProducerIdManager {
    private final TransactionState state;
    private final TransactionEpoch epoch;
    private final Coordinators coordinators;
    private final TransactionMembers members;

    public TransactionManager(EngineContext context, ControlChannel control, TransactionState state, String id) {
        super(context);
        this.state = state;
        this.epoch = new TransactionEpoch(context.cluster());
        this.coordinators = new Coordinators(context, control, id, epoch, this::connectionRefused);
        this.members = new TransactionMembers(this, state, epoch, coordinators);
        control.onRefusal(this::connectionRefused);
    }

    @Override
    public ProducerId producer() {
        return epoch.producer();
    }

    @Override
    public boolean admits(TopicPartition partition) {
        return !epoch.mustBeRaised() && members.admit(partition);
    }

    @Override
    public String waitingFor() {
        return coordinators.waitingFor("its turn to join the transaction");
    }

    @Override
    public int produceVersionCeiling() {
        return epoch.versionCeiling(Api.PRODUCE);
    }

    @Override
    public void batchSent() {
        members.batchSent();
    }

    @Override
    public void attemptInDoubt() {
        epoch.invalidate();
    }

    @Override
    public void batchFailed(KafkaException cause, boolean attempted) {
        if (attempted) {
            epoch.invalidate();
        }
        state.recordFailed(cause);
        refuseIfItCannotCommit();
    }

    @Override
    public void halt(KafkaException cause) {
        if (!isHalted()) {
            super.halt(cause);
            state.halted(SendState.fatalError(cause));
            coordinators.close("the producer has stopped");
        }
    }

    @Override
    public boolean isEnding() {
        return state.phase() == Phase.COMMITTING;
    }

    @Override
    public boolean shutDown() {
        if (state.phase() == Phase.OPEN && !isHalted()) {
            state.abortIfOpen();
            context.timers().again();
        }
        Phase phase = state.phase();
        return isHalted() || (phase != Phase.COMMITTING && phase != Phase.ABORTING && !epoch.mustBeRaised());
    }

    @Override
    public void work() {
        if (isHalted()) {
            return;
        }
        if (refuseIfItCannotCommit()) {
            giveUpAdding();
        }
        if (coordinators.isIdle()) {
            startNextCall();
        }
        coordinators.work();
        state.setWaitingFor(coordinators.waitingFor("the verdicts of its records, see health()"));
    }

    /** Makes unsent records fail once the transaction cannot commit, and says whether that is so. */
    private boolean refuseIfItCannotCommit() {
        KafkaException error = state.error();
        boolean cannotCommit = error != null || state.phase() == Phase.ABORTING;
        if (cannotCommit && refusal() == null) {
            refuse(
                    error == null
                            ? new TransactionAbortedException("The record's transaction was aborted")
                            : Exceptions.reworded(error, "The record's transaction failed: " + error.getMessage()));
        }
        return cannotCommit;
    }

    private void giveUpAdding() {
        KafkaException error = state.error();
        coordinators.dropAddition();
        if (error == null) {
            state.failOffsets(new TransactionAbortedException("The transaction was aborted"));
            return;
        }
        state.failOffsets(Transaction.mustAbort(error));
        if (state.phase() == Phase.COMMITTING) {
            state.commitFailed();
        }
    }

    private void startNextCall() {
        // Callers stop sends before they ask for an end, so no record can join a transaction that is found drained.
        Phase phase = state.phase();
        boolean drained = context.shared().incomplete.isAllDecided();
        if (phase == Phase.INITIALISING || epoch.mustBeRaised()) {
            init();
        } else if (refusal() != null) {
            if (phase == Phase.ABORTING && drained) {
                end(false);
            }
        } else if (!members.startAddition()) {
            if (phase == Phase.COMMITTING && drained && state.decideCommit()) {
                end(true);
            }
        }
    }

    private void init() {
        ProducerId held = epoch.producer();
        int timeoutMs = context.settings().delivery().transactionTimeoutMs();
        coordinators.call(
                new InitProducerId.Call(coordinators.transactionalId(), timeoutMs, held.id(), held.epoch()),
                InitProducerId.Reply::error,
                reply -> initialised(new ProducerId(reply.producerId(), reply.epoch())),
                this::initRefused);
    }

    private void initialised(ProducerId granted) {
        // Raising the epoch goes on in the background, perhaps with its next transaction already open.
        boolean askedFor = !epoch.mustBeRaised();
        if (!askedFor && !coordinators.checkedIdentity() && !epoch.isDirectlyBefore(granted)) {
            halt(TransactionErrors.epochSkipped());
            return;
        }
        epoch.granted(granted);
        if (askedFor) {
            state.ready();
        }
        changed();
    }

    private void initRefused(ErrorCode error) {
        KafkaException cause = TransactionErrors.exception(Api.INIT_PRODUCER_ID, error, "");
        boolean lacksRight = error == ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED
                || error == ErrorCode.CLUSTER_AUTHORIZATION_FAILED;
        if (lacksRight && !epoch.mustBeRaised()) {
            state.initFailed(cause);
        } else {
            halt(cause);
        }
    }

    /** Fails what waits for a connection. An end that has been decided cannot be taken back, and is tried again. */
    private void connectionRefused(KafkaException cause) {
        if (state.phase() == Phase.INITIALISING) {
            if (coordinators.drop()) {
                state.initFailed(cause);
            }
        } else if (coordinators.isUnconnected()) {
            state.recordFailed(cause);
        }
    }

    private void end(boolean commit) {
        // An addition that went unanswered may have begun it, and raising the epoch of an open one would fence us.
        if (!members.hasBegunAtCoordinator() && (commit || !epoch.isInvalid())) {
            ended(null);
            return;
        }
        ProducerId held = epoch.producer();
        coordinators.call(
                new EndTxn.Call(coordinators.transactionalId(), held.id(), held.epoch(), commit),
                EndTxn.Reply::error,
                reply -> ended(epoch.isV2() ? new ProducerId(reply.producerId(), reply.epoch()) : null),
                error -> endRefused(commit, error));
    }

    private void endRefused(boolean commit, ErrorCode error) {
        boolean inDoubt = commit && coordinators.wasEverInDoubt();
        String note = inDoubt ? ". An earlier attempt went unanswered, so the commit may have taken effect" : "";
        KafkaException cause = TransactionErrors.exception(Api.END_TXN, error, note);
        boolean neverBegun = !members.hasBegunAtCoordinator() && error == ErrorCode.INVALID_TXN_STATE;
        epoch.invalidate();
        if (commit && !inDoubt) {
            state.commitRefused(cause);
        }
        if (commit && !inDoubt && TransactionErrors.isAbortable(Api.END_TXN, error)) {
            state.commitFailed();
        } else if (!commit && (error == ErrorCode.UNKNOWN_PRODUCER_ID || neverBegun)) {
            ended(null);
        } else {
            halt(cause);
        }
    }

    private void ended(@Nullable ProducerId next) {
        epoch.transactionEnded(next);
        members.clear();
        stopRefusing();
        state.ready();
        changed();
    }
}
