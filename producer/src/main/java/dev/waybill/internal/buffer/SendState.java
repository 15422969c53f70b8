package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.Exceptions;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/**
 * Says whether the producer takes records now. Opening a batch and parking a record happen under this object's lock, so
 * once the send state has shut, the list of incomplete batches knows of everything that will ever need a verdict.
 */
public final class SendState {
    private final Runnable releaseWaiters;
    private volatile @Nullable Supplier<RuntimeException> barrier;
    private volatile boolean closed;
    private volatile @Nullable KafkaException failure;
    private @Nullable Supplier<RuntimeException> transactionBarrier;
    private @Nullable KafkaException stopCause;

    SendState(Runnable releaseWaiters) {
        this.releaseWaiters = releaseWaiters;
    }

    /** Throws what {@code send} must throw, if anything. */
    public void check() {
        Supplier<RuntimeException> current = barrier;
        if (current != null) {
            throw current.get();
        }
    }

    /** Throws if the producer is closed or has failed for good. */
    public void checkAlive() {
        if (isShut()) {
            check();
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

    /** For records that were accepted earlier and only move now: throws once the engine is gone. */
    synchronized void checkEngineRuns() {
        if (stopCause != null) {
            throw Exceptions.copyOf(stopCause);
        }
    }

    /** Whether no record will ever be taken again. */
    boolean isShut() {
        return closed || failure != null;
    }

    /** Takes no more records, because {@code close} was called. */
    public void close() {
        synchronized (this) {
            closed = true;
            update();
        }
        releaseWaiters.run();
    }

    /** Takes no more records, because of an error that nothing but {@code close} can follow. */
    public void fail(KafkaException cause) {
        synchronized (this) {
            if (failure == null) {
                failure = cause;
            }
            update();
        }
        releaseWaiters.run();
    }

    /** The engine will read no more mail. */
    public synchronized void engineStopped(KafkaException cause) {
        stopCause = cause;
    }

    /** Sets what the state of the transaction has against sending, or null if nothing. */
    public synchronized void setTransactionBarrier(@Nullable Supplier<RuntimeException> barrier) {
        transactionBarrier = barrier;
        update();
    }

    /** What a call throws after {@code cause}. Frameworks tell fencing from other errors by the exact type. */
    public static KafkaException errorState(KafkaException cause, String remedy) {
        if (cause instanceof ProducerFencedException || cause instanceof InvalidProducerEpochException) {
            return Exceptions.copyOf(cause);
        }
        return new KafkaException("The producer is in an error state; " + remedy + ": " + cause.getMessage(), cause);
    }

    private void update() {
        KafkaException cause = failure;
        if (closed) {
            barrier = () -> new IllegalStateException("Cannot perform operation after producer has been closed");
        } else if (cause != null) {
            barrier = () -> errorState(cause, "close it and make a new one");
        } else {
            barrier = transactionBarrier;
        }
    }
}
