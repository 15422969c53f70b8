package dev.waybill.internal.caller;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.waybill.delivery.Outcome;
import dev.waybill.internal.buffer.SendState;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.buffer.Transaction;
import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.engine.producerid.TransactionState;
import dev.waybill.internal.model.ProducerListener.Wait;
import dev.waybill.internal.model.StringLimit;
import dev.waybill.internal.support.Nanos;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The application's side of transactions: which call may come next, and the wait for the engine to carry it out. A call
 * that times out or is interrupted goes on, and can be made again. Only callers take this object's lock.
 */
public final class TransactionCalls {
    private enum Phase {
        UNINITIALISED("Call initTransactions first."),
        READY("Call beginTransaction first."),
        OPEN("Commit or abort it first.");

        final String advice;

        Phase(String advice) {
            this.advice = advice;
        }
    }

    private record Call(String name, CompletableFuture<Void> result) {}

    private final SharedState shared;
    private final @Nullable TransactionState engine;

    @GuardedBy("this")
    private Phase phase = Phase.UNINITIALISED;

    @GuardedBy("this")
    private @Nullable Transaction transaction;

    /** The last call that changes the phase, until its caller has seen the result. */
    @GuardedBy("this")
    private @Nullable Call underWay;

    /** Makes the calls. Without the engine's side, which means without a transactional id, each of them throws. */
    public TransactionCalls(SharedState shared, @Nullable TransactionState engine) {
        this.shared = shared;
        this.engine = engine;
        if (engine != null) {
            tellSenders();
        }
    }

    public void init() {
        await("initTransactions", Wait.TXN_INIT, start("initTransactions", Phase.UNINITIALISED, engine()::init));
    }

    public synchronized void begin() {
        long fromNs = shared.clock.nanos();
        TransactionState state = engine();
        require("beginTransaction", Phase.READY);
        Transaction begun = new Transaction();
        shared.mailbox.postForNextTurn(() -> state.begin(begun));
        transaction = begun;
        phase = Phase.OPEN;
        tellSenders();
        shared.listener.waited(Wait.TXN_BEGIN, shared.clock.nanos() - fromNs);
    }

    public void sendOffsets(Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable ConsumerGroupMetadata group) {
        if (group == null) {
            throw new IllegalArgumentException("The consumer group metadata must not be null");
        }
        if (group.generationId() > 0 && group.memberId().isEmpty()) {
            throw new IllegalArgumentException("The group metadata has a generation but no member id: " + group);
        }
        checkLength("The group id", group.groupId());
        offsets.forEach((partition, offset) -> {
            checkLength("An offset's topic", partition.topic());
            checkLength("An offset's metadata", offset.metadata());
        });
        await("sendOffsetsToTransaction", Wait.TXN_SEND_OFFSETS, startOffsets(Map.copyOf(offsets), group));
    }

    private static void checkLength(String what, String text) {
        if (!StringLimit.fits(Objects.requireNonNull(text, what))) {
            throw new IllegalArgumentException(what + StringLimit.TOO_LONG);
        }
    }

    private synchronized CompletableFuture<Void> startOffsets(
            Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        TransactionState state = engine();
        if (offsets.isEmpty()) {
            shared.sendState.checkAlive();
            return CompletableFuture.completedFuture(null);
        }
        require("sendOffsetsToTransaction", Phase.OPEN);
        Objects.requireNonNull(transaction).checkNotFailed();
        return post(new CompletableFuture<>(), result -> state.sendOffsets(offsets, group, result));
    }

    /** Whatever this throws about an open transaction carries the outcome of all its records. */
    public void commit() {
        shared.callbacks.forbid("commitTransaction()");
        Transaction ending = transaction();
        CompletableFuture<Void> result = null;
        try {
            result = startCommit();
            await("commitTransaction", Wait.TXN_COMMIT, result);
        } catch (RuntimeException failure) {
            if (ending != null) {
                // Read in this order, a commit that is decided meanwhile is seen by one of the two.
                boolean goesOn = result != null && !result.isDone() && ending.error() == null;
                Failure.ofCommit(goesOn || ending.isCommitDecided() ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN)
                        .attachTo(failure);
            }
            throw failure;
        }
    }

    private synchronized CompletableFuture<Void> startCommit() {
        TransactionState state = engine();
        if (underWay == null && transaction != null) {
            shared.sendState.checkAlive();
            transaction.checkNotFailed();
        }
        return start("commitTransaction", Phase.OPEN, state::commit);
    }

    public void abort() {
        await("abortTransaction", Wait.TXN_ABORT, start("abortTransaction", Phase.OPEN, engine()::abort));
    }

    private synchronized @Nullable Transaction transaction() {
        return transaction;
    }

    /** Starts a call that changes the phase, or resumes it. Sends stop before the engine hears of it. */
    private synchronized CompletableFuture<Void> start(
            String name, Phase needed, Consumer<CompletableFuture<Void>> command) {
        if (underWay != null && underWay.name().equals(name)) {
            return underWay.result();
        }
        require(name, needed);
        CompletableFuture<Void> result = new CompletableFuture<>();
        underWay = new Call(name, result);
        tellSenders();
        return post(result, command);
    }

    private CompletableFuture<Void> post(CompletableFuture<Void> result, Consumer<CompletableFuture<Void>> command) {
        shared.mailbox.post(() -> command.accept(result));
        // An engine that has stopped meanwhile will not read it.
        KafkaException fatal = shared.sendState.failure();
        if (fatal != null) {
            result.completeExceptionally(SendState.fatalError(fatal));
        }
        return result;
    }

    private void await(String name, Wait wait, CompletableFuture<Void> result) {
        long fromNs = shared.clock.nanos();
        long limitNs = shared.settings.delivery().maxBlockNs();
        try {
            if (!result.isDone()) {
                CountDownLatch done = new CountDownLatch(1);
                var unused = result.whenComplete((nothing, failure) -> done.countDown());
                shared.clock.await(done, limitNs);
            }
            result.get(0, TimeUnit.NANOSECONDS);
            awaitCallbacks(wait, fromNs + limitNs);
            ended(result);
        } catch (ExecutionException failed) {
            ended(result);
            throw failed.getCause() instanceof KafkaException cause
                    ? Exceptions.copyOf(cause)
                    : new KafkaException(failed);
        } catch (java.util.concurrent.TimeoutException late) {
            throw new TimeoutException(name + " did not finish within max.block.ms (" + Nanos.toMs(limitNs)
                    + "). It goes on, and may be called again. It is waiting for " + engine().waitingFor());
        } catch (InterruptedException interrupted) {
            throw new InterruptException(name + " was interrupted. It goes on, and may be called again.", interrupted);
        } finally {
            shared.listener.waited(wait, shared.clock.nanos() - fromNs);
        }
    }

    /** A transaction that has ended has run its callbacks, unless they outlast the call's time. */
    private void awaitCallbacks(Wait wait, long deadlineNs) throws InterruptedException {
        boolean ends = wait == Wait.TXN_COMMIT || wait == Wait.TXN_ABORT;
        if (ends && !shared.callbacks.isCurrent()) {
            Flusher.await(shared.incomplete.unfinished(), deadlineNs);
        }
    }

    /** The caller has seen this result. A call that failed leaves the phase as it was. */
    private synchronized void ended(CompletableFuture<Void> result) {
        if (underWay != null && underWay.result() == result) {
            underWay = null;
            if (!result.isCompletedExceptionally()) {
                phase = Phase.READY;
                transaction = null;
            }
            tellSenders();
        }
    }

    private synchronized void tellSenders() {
        shared.sendState.setTransaction(transaction, objection("send", Phase.OPEN));
    }

    @GuardedBy("this")
    private void require(String name, Phase needed) {
        shared.sendState.checkAlive();
        if (underWay == null && transaction != null && needed != Phase.OPEN) {
            transaction.checkNotFailed();
        }
        Supplier<RuntimeException> objection = objection(name, needed);
        if (objection != null) {
            throw objection.get();
        }
    }

    @GuardedBy("this")
    private @Nullable Supplier<RuntimeException> objection(String name, Phase needed) {
        Call earlier = underWay;
        Phase actual = phase;
        if (earlier != null) {
            return () -> new IllegalStateException("Cannot call " + name + " while " + earlier.name()
                    + " is under way. If that timed out or was interrupted, call it again.");
        } else if (actual != needed) {
            return () -> new IllegalStateException("Cannot call " + name + " while the producer's transaction is "
                    + actual.name().toLowerCase(Locale.ROOT) + ". " + actual.advice);
        }
        return null;
    }

    private TransactionState engine() {
        if (engine == null) {
            throw new IllegalStateException("Transactions need a transactional.id in the producer's configuration");
        }
        return engine;
    }
}
