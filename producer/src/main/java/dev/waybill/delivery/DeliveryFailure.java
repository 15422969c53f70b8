package dev.waybill.delivery;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The truth about a failed record. Every exception that Waybill hands to a callback, a future or a {@link
 * TopicWriter.Listener} keeps KafkaProducer's type and carries one of these as a suppressed exception; {@link #of}
 * finds it. It is never thrown, and only Waybill extends it: later releases may add abstract methods.
 *
 * <p>What {@code commitTransaction} throws carries one too, whose {@link #outcome} is that of the whole transaction for a
 * {@code read_committed} consumer. Its other methods then have nothing to tell.
 */
public abstract class DeliveryFailure extends Exception {
    private static final long serialVersionUID = 1L;

    /** For Waybill's own use. */
    protected DeliveryFailure(String message) {
        super(message, null, false, false);
    }

    /** Finds the failure on {@code error} or on its causes, so wrappers such as ExecutionException are fine. */
    public static Optional<DeliveryFailure> of(@Nullable Throwable error) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable link = error; link != null && seen.add(link); link = link.getCause()) {
            if (link instanceof DeliveryFailure failure) {
                return Optional.of(failure);
            }
            for (Throwable suppressed : link.getSuppressed()) {
                if (suppressed instanceof DeliveryFailure failure) {
                    return Optional.of(failure);
                }
            }
        }
        return Optional.empty();
    }

    /** Whether the record may be in the log. */
    public abstract Outcome outcome();

    /** How many times the record was sent; 0 if it never left the producer. */
    public abstract int attempts();

    /** The id of the broker that the last attempt went to, if there was an attempt. */
    public abstract OptionalInt broker();

    /** Kafka's name for the last error that an attempt met, such as {@code NOT_ENOUGH_REPLICAS}. */
    public abstract Optional<String> lastError();

    /**
     * True if this record was itself refused, say for its size, so that sending it again unchanged will fail again.
     * False if it only shared the fate of its batch, topic, transaction or producer.
     */
    public abstract boolean recordRefused();

    /**
     * Present if the record failed for lack of buffer memory: a stage that completes, on the callback thread, when
     * that record would fit or the producer has closed. The room is not reserved, so another sender may take it.
     */
    public abstract Optional<CompletionStage<Void>> whenRoom();
}
