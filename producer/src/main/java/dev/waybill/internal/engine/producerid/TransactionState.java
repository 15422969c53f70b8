package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.buffer.Transaction;
import dev.waybill.internal.engine.connection.Timers;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Where the engine stands in the transaction, and who waits for it. Confined to the network thread: the public methods
 * are the commands that callers post, in an order that they have checked, and {@link TransactionManager} uses the rest.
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

    private final Timers timers;
    private final ArrayDeque<Offsets> offsets = new ArrayDeque<>();
    private Phase phase = Phase.UNINITIALISED;
    private @Nullable Transaction transaction;
    private @Nullable CompletableFuture<Void> result;

    /** What every further command fails with, because the producer is closing or has failed. */
    private @Nullable KafkaException refusal;

    private volatile String waitingFor = "the network thread";

    public TransactionState(Timers timers) {
        this.timers = timers;
    }

    public void init(CompletableFuture<Void> done) {
        start(Phase.INITIALISING, done);
    }

    public void begin(Transaction begun) {
        if (refusal == null) {
            transaction = begun;
            phase = Phase.OPEN;
        }
    }

    public void sendOffsets(
            Map<TopicPartition, OffsetAndMetadata> positions,
            ConsumerGroupMetadata group,
            CompletableFuture<Void> done) {
        if (!isRefused(done)) {
            offsets.addLast(new Offsets(positions, group, done));
        }
    }

    public void commit(CompletableFuture<Void> done) {
        start(Phase.COMMITTING, done);
    }

    public void abort(CompletableFuture<Void> done) {
        if (transaction != null) {
            transaction.decideAbort();
        }
        start(Phase.ABORTING, done);
    }

    private void start(Phase next, CompletableFuture<Void> done) {
        if (!isRefused(done)) {
            phase = next;
            result = done;
        }
    }

    private boolean isRefused(CompletableFuture<Void> done) {
        if (refusal != null) {
            done.completeExceptionally(refusal);
        }
        return refusal != null;
    }

    /** Any thread. What the call under way waits for, to follow those words. */
    public String waitingFor() {
        return waitingFor;
    }

    void setWaitingFor(String reason) {
        waitingFor = reason;
    }

    /** Fails the open transaction, if there is one: no commit may succeed with a record missing. */
    void recordFailed(Exception cause) {
        if (transaction != null && transaction.fail(cause)) {
            timers.again();
        }
    }

    Phase phase() {
        return phase;
    }

    /** Why the open transaction can only be aborted, or null. */
    @Nullable
    KafkaException error() {
        return transaction == null ? null : transaction.error();
    }

    @Nullable
    Offsets nextOffsets() {
        return offsets.peekFirst();
    }

    void offsetsSent(Offsets call) {
        offsets.remove(call);
        call.result().complete(null);
    }

    void failOffsets(KafkaException cause) {
        offsets.forEach(call -> call.result().completeExceptionally(cause));
        offsets.clear();
    }

    /** Settles on committing, unless a record has failed. From here on a sender's failure is not this transaction's. */
    boolean decideCommit() {
        timers.again();
        return Objects.requireNonNull(transaction).decideCommit();
    }

    /** The coordinator has refused the commit, and no earlier attempt can have taken effect. */
    void commitRefused(KafkaException cause) {
        Objects.requireNonNull(transaction).commitRefused(cause);
    }

    /** The commit that is under way cannot succeed, which leaves the transaction open for an abort. */
    void commitFailed() {
        failCall(Transaction.mustAbort(Objects.requireNonNull(error())), Phase.OPEN);
    }

    /** Aborts an open transaction that nobody will end, because the producer is closing. */
    void abortIfOpen() {
        if (phase == Phase.OPEN) {
            abort(new CompletableFuture<>());
            refusal = new KafkaException("The producer was closed, which aborted the transaction");
        }
    }

    /** Initialising, committing or aborting has succeeded. */
    void ready() {
        transaction = null;
        phase = Phase.READY;
        Objects.requireNonNull(result).complete(null);
    }

    void initFailed(KafkaException cause) {
        failCall(cause, Phase.UNINITIALISED);
    }

    /** Nothing more will be done, so everyone who waits hears why. */
    void halted(KafkaException cause) {
        refusal = cause;
        failOffsets(cause);
        failCall(cause, phase);
    }

    private void failCall(KafkaException cause, Phase next) {
        phase = next;
        if (result != null) {
            result.completeExceptionally(cause);
        }
    }
}
