package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.completion.IncompleteBatches;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/**
 * Says whether the producer takes records now. Callers close it and set what their transaction allows; the engine sets
 * a fatal error. Thread-safe and lock-free.
 */
public final class SendState {
    private final IncompleteBatches incomplete;
    private final Mailbox mailbox;
    private final Runnable releaseWaiters;
    private final AtomicReference<@Nullable KafkaException> failure = new AtomicReference<>();
    private volatile boolean closed;
    private volatile TransactionView transactionView = new TransactionView(null, null);

    /**
     * The callers' transaction as senders see it.
     *
     * @param objection what {@code send} must throw because no transaction is open to it, or null
     */
    private record TransactionView(
            @Nullable Transaction transaction, @Nullable Supplier<RuntimeException> objection) {}

    SendState(IncompleteBatches incomplete, Mailbox mailbox, Runnable releaseWaiters) {
        this.incomplete = incomplete;
        this.mailbox = mailbox;
        this.releaseWaiters = releaseWaiters;
    }

    /** Throws what {@code send} must throw, if anything. */
    public void check() {
        checkAlive();
        TransactionView view = transactionView;
        if (view.objection() != null) {
            throw view.objection().get();
        }
        if (view.transaction() != null) {
            view.transaction().checkNotFailed();
        }
    }

    /** Throws if the producer is closed or has failed for good. */
    public void checkAlive() {
        if (closed) {
            throw new IllegalStateException("Cannot perform operation after producer has been closed");
        }
        KafkaException cause = failure.get();
        if (cause != null) {
            throw fatalError(cause);
        }
    }

    /** As {@link #check}, for a call that had already begun, to which closing is not the caller's mistake. */
    void checkAgain() {
        checkStillAlive();
        check();
    }

    void checkStillAlive() {
        if (closed) {
            throw new KafkaException("Producer closed while send in progress");
        }
        checkAlive();
    }

    /**
     * Runs {@code add}, which hands a batch or an unrouted record to the engine and says whether it did, or throws as
     * {@link #checkAgain} does. The entry is counted before the check. So whoever has stopped sends and then finds
     * {@link IncompleteBatches#isAllDecided} knows that no record is still to come.
     */
    boolean admit(AppendMode mode, BooleanSupplier add) {
        boolean added = false;
        incomplete.expect();
        try {
            if (mode != AppendMode.ROUTED_LATE) {
                checkAgain();
            }
            added = add.getAsBoolean();
            return added;
        } finally {
            if (!added) {
                incomplete.decided();
                mailbox.wakeEngine();
            }
        }
    }

    /** Whether no record will ever be taken again. */
    boolean isShut() {
        return closed || failure.get() != null;
    }

    /** The error after which the engine does nothing more for callers, or null. */
    public @Nullable KafkaException failure() {
        return failure.get();
    }

    /** Takes no more records, because {@code close} was called. */
    public void close() {
        closed = true;
        releaseWaiters.run();
    }

    /** Takes no more records, because of an error that nothing but {@code close} can follow. */
    public void fail(KafkaException cause) {
        failure.compareAndSet(null, cause);
        releaseWaiters.run();
    }

    /** The transaction that a record belongs to if it is sent now, or null. */
    @Nullable
    Transaction transaction() {
        return transactionView.transaction();
    }

    /** Sets the transaction that has begun, if any, and what {@code send} must throw unless that is open to it. */
    public void setTransaction(@Nullable Transaction transaction, @Nullable Supplier<RuntimeException> objection) {
        transactionView = new TransactionView(transaction, objection);
    }

    /** What a call throws once the producer has failed for good. */
    public static KafkaException fatalError(KafkaException cause) {
        return errorState(cause, "close it and make a new one");
    }

    /** What a call throws after {@code cause}. Frameworks tell fencing from other errors by the exact type. */
    static KafkaException errorState(KafkaException cause, String remedy) {
        if (cause instanceof ProducerFencedException || cause instanceof InvalidProducerEpochException) {
            return Exceptions.copyOf(cause);
        }
        return new KafkaException("The producer is in an error state; " + remedy + ": " + cause.getMessage(), cause);
    }
}
