package dev.waybill.internal.buffer;

import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;

/**
 * Whether one transaction may commit. A record can fail on any thread while the engine is deciding to commit, so the two
 * meet in one atomic step: whichever comes first stands, and no commit succeeds with a record missing.
 */
public final class Transaction {
    private record Decision(boolean commit, @Nullable KafkaException error) {}

    private static final Decision COMMIT = new Decision(true, null);
    private static final Decision ABORT = new Decision(false, null);

    private final AtomicReference<@Nullable Decision> decision = new AtomicReference<>();

    /** Makes it fail, unless its end is decided, and says whether this is the failure that did. */
    public boolean fail(Exception cause) {
        return decision.get() == null && decision.compareAndSet(null, failed(cause));
    }

    /** Settles on committing, and says whether that was still possible. */
    public boolean decideCommit() {
        decision.compareAndSet(null, COMMIT);
        return isCommitDecided();
    }

    /** Settles on aborting. What fails from here on is not an error of the transaction. */
    public void decideAbort() {
        decision.compareAndSet(null, ABORT);
    }

    /** The coordinator has refused the commit, and no earlier attempt can have taken effect. */
    public void commitRefused(KafkaException cause) {
        decision.compareAndSet(COMMIT, failed(cause));
    }

    /** Whether the coordinator may have been told to commit. */
    public boolean isCommitDecided() {
        Decision current = decision.get();
        return current != null && current.commit();
    }

    /** Why it can only be aborted, or null. */
    public @Nullable KafkaException error() {
        Decision current = decision.get();
        return current == null ? null : current.error();
    }

    /** Throws if it can only be aborted. */
    public void checkNotFailed() {
        KafkaException cause = error();
        if (cause != null) {
            throw mustAbort(cause);
        }
    }

    /** What a call throws in a transaction that has failed with {@code cause}. */
    public static KafkaException mustAbort(KafkaException cause) {
        return SendState.errorState(cause, "abort the transaction");
    }

    /** A transient type is wrapped, lest the caller take the whole transaction for something to retry as it is. */
    private static Decision failed(Exception cause) {
        if (cause instanceof RetriableException || cause instanceof InvalidTxnStateException) {
            KafkaException abortable = new TransactionAbortableException(cause.getMessage());
            abortable.initCause(cause);
            return new Decision(false, abortable);
        }
        return new Decision(
                false, cause instanceof KafkaException known ? known : new KafkaException(cause.getMessage(), cause));
    }
}
