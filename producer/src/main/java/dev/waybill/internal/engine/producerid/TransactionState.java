package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.buffer.RecordAccumulator;
import dev.waybill.internal.buffer.SendState;
import dev.waybill.internal.completion.Exceptions;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;

/**
 * Where the application stands in its transaction, and which call may come next. The application's threads use the
 * public methods, none of which blocks; {@link TransactionManager} does the work and uses the rest. Thread-safe.
 */
public final class TransactionState {
    enum Phase {
        UNINITIALISED,
        INITIALISING,
        READY,
        OPEN,
        COMMITTING,
        ABORTING
    }

    record Offsets(
            Map<TopicPartition, OffsetAndMetadata> offsets,
            ConsumerGroupMetadata group,
            CompletableFuture<Void> result) {}

    private record Call(String name, CompletableFuture<Void> result) {}

    private final RecordAccumulator accumulator;
    private final ArrayDeque<Offsets> offsets = new ArrayDeque<>();
    private Phase phase = Phase.UNINITIALISED;
    private boolean commitDecided;

    /** Why the open transaction can only be aborted. */
    private @Nullable KafkaException error;

    /** The last call that changes the phase, until its caller has seen the result. */
    private @Nullable Call unacknowledged;

    private volatile String waitingFor = "the network thread";

    public TransactionState(RecordAccumulator accumulator) {
        this.accumulator = accumulator;
        accumulator.onFailure(this::recordFailed);
        updateSendState();
    }

    public synchronized CompletableFuture<Void> init() {
        return startOrResume("initTransactions", Phase.UNINITIALISED, Phase.INITIALISING);
    }

    public synchronized void begin() {
        require("beginTransaction", Phase.READY, false);
        moveTo(Phase.OPEN);
    }

    public synchronized CompletableFuture<Void> sendOffsets(
            Map<TopicPartition, OffsetAndMetadata> positions, ConsumerGroupMetadata group) {
        if (positions.isEmpty()) {
            accumulator.sendState().checkAlive();
            return CompletableFuture.completedFuture(null);
        }
        require("sendOffsetsToTransaction", Phase.OPEN, false);
        Offsets call = new Offsets(Map.copyOf(positions), group, new CompletableFuture<>());
        offsets.addLast(call);
        accumulator.mailbox().wakeEngine();
        return call.result();
    }

    public synchronized CompletableFuture<Void> commit() {
        return startOrResume("commitTransaction", Phase.OPEN, Phase.COMMITTING);
    }

    public synchronized CompletableFuture<Void> abort() {
        return startOrResume("abortTransaction", Phase.OPEN, Phase.ABORTING);
    }

    /** The caller has seen this result. Until then only the same call may be made, and it resumes the same work. */
    public synchronized void acknowledge(CompletableFuture<Void> result) {
        if (unacknowledged != null && unacknowledged.result() == result) {
            unacknowledged = null;
            updateSendState();
        }
    }

    /** What the call under way waits for, to follow those words. */
    public String waitingFor() {
        return waitingFor;
    }

    void setWaitingFor(String reason) {
        waitingFor = reason;
    }

    private CompletableFuture<Void> startOrResume(String name, Phase from, Phase to) {
        if (unacknowledged != null && unacknowledged.name().equals(name)) {
            return unacknowledged.result();
        }
        require(name, from, to == Phase.ABORTING);
        Call call = new Call(name, new CompletableFuture<>());
        unacknowledged = call;
        moveTo(to);
        accumulator.mailbox().wakeEngine();
        return call.result();
    }

    private void require(String name, Phase needed, boolean despiteError) {
        accumulator.sendState().checkAlive();
        Supplier<RuntimeException> objection = objection(name, needed, despiteError);
        if (objection != null) {
            throw objection.get();
        }
    }

    private @Nullable Supplier<RuntimeException> objection(String name, Phase needed, boolean despiteError) {
        Call earlier = unacknowledged;
        KafkaException cause = error;
        Phase actual = phase;
        if (earlier != null) {
            return () -> new IllegalStateException("Cannot call " + name + " while " + earlier.name()
                    + " is under way. If that timed out or was interrupted, call it again.");
        } else if (cause != null && !despiteError) {
            return () -> mustAbort(cause);
        } else if (actual != needed) {
            return () -> new IllegalStateException("Cannot call " + name + " while the producer's transaction is "
                    + actual.name().toLowerCase(Locale.ROOT) + ". " + advice(actual));
        }
        return null;
    }

    private static String advice(Phase actual) {
        return switch (actual) {
            case UNINITIALISED -> "Call initTransactions first.";
            case READY -> "Call beginTransaction first.";
            default -> "Commit or abort it first.";
        };
    }

    private static KafkaException mustAbort(KafkaException cause) {
        return SendState.errorState(cause, "abort the transaction");
    }

    private void moveTo(Phase next) {
        phase = next;
        updateSendState();
    }

    private void updateSendState() {
        accumulator.sendState().setTransactionBarrier(objection("send", Phase.OPEN, false));
    }

    /** Dooms the open transaction, if there is one: no commit may succeed with a record missing. */
    synchronized void recordFailed(Exception cause) {
        boolean undecided = phase == Phase.OPEN || (phase == Phase.COMMITTING && !commitDecided);
        if (undecided && error == null) {
            error = asTransactionError(cause);
            updateSendState();
            accumulator.mailbox().wakeEngine();
        }
    }

    /** A transient type is wrapped, lest the caller take the whole transaction for something to retry as it is. */
    private static KafkaException asTransactionError(Exception cause) {
        if (cause instanceof RetriableException || cause instanceof InvalidTxnStateException) {
            KafkaException abortable = new TransactionAbortableException(cause.getMessage());
            abortable.initCause(cause);
            return abortable;
        }
        return cause instanceof KafkaException known ? known : new KafkaException(cause.getMessage(), cause);
    }

    synchronized Phase phase() {
        return phase;
    }

    synchronized @Nullable KafkaException error() {
        return error;
    }

    synchronized @Nullable Offsets nextOffsets() {
        return offsets.peekFirst();
    }

    synchronized void offsetsSent(Offsets call) {
        offsets.remove(call);
        call.result().complete(null);
    }

    synchronized void failOffsets(KafkaException cause) {
        offsets.forEach(call -> call.result().completeExceptionally(cause));
        offsets.clear();
    }

    /** Settles on committing, unless a record has failed. From here on a sender's failure is not this transaction's. */
    synchronized boolean decideCommit() {
        commitDecided = error == null;
        return commitDecided;
    }

    /** The commit that is under way cannot succeed, which leaves the transaction open for an abort. */
    synchronized void commitFailed(KafkaException cause) {
        commitDecided = false;
        recordFailed(cause);
        failCall(mustAbort(error == null ? cause : error), Phase.OPEN);
    }

    /** Aborts an open transaction that nobody will end, because the producer is closing. */
    synchronized void abortIfOpen() {
        if (phase == Phase.OPEN) {
            moveTo(Phase.ABORTING);
        }
    }

    /** Initialising, committing or aborting has succeeded. */
    synchronized void ready() {
        error = null;
        commitDecided = false;
        moveTo(Phase.READY);
        if (unacknowledged != null) {
            unacknowledged.result().complete(null);
        }
    }

    synchronized void initFailed(KafkaException cause) {
        failCall(Exceptions.copyOf(cause), Phase.UNINITIALISED);
    }

    /** Nothing more will be done, so everyone who waits hears why. */
    synchronized void halted(KafkaException cause) {
        failOffsets(cause);
        failCall(cause, phase);
    }

    private void failCall(KafkaException cause, Phase next) {
        moveTo(next);
        if (unacknowledged != null) {
            unacknowledged.result().completeExceptionally(cause);
        }
    }
}
