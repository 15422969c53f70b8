package dev.waybill.internal.model;

import dev.waybill.delivery.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Hears what the producer does, for metrics. Events come per batch, request or wait, never per record, and mostly on
 * the network thread, so an implementation is quick, thread-safe and runs no user code. A negative node id is a
 * bootstrap address.
 */
public interface ProducerListener {
    /** Hears nothing. */
    ProducerListener NONE = new ProducerListener() {};

    /** The calls whose time is summed. */
    enum Wait {
        BUFFER,
        METADATA,
        FLUSH,
        TXN_INIT,
        TXN_BEGIN,
        TXN_SEND_OFFSETS,
        TXN_COMMIT,
        TXN_ABORT
    }

    default void batchSent(
            String topic, int records, int plainBytes, int wireBytes, int largestRecordBytes, long queuedNs) {}

    default void batchRetried(String topic, int records) {}

    default void batchSplit() {}

    /** Records have their verdict, where a null outcome is success. Called from any thread. */
    default void recordsDecided(int records, @Nullable Outcome outcome) {}

    /** Called from any thread. */
    default void recordsFailed(String topic, int records) {}

    /** Called from a sender's thread. */
    default void bufferExhausted() {}

    /** Called from the thread that waited. */
    default void waited(Wait wait, long nanos) {}

    default void produceSent(int records) {}

    default void produceAnswered(int nodeId, long latencyNs, int throttleMs) {}

    default void metadataUpdated() {}

    /** The spool has met a topic, once for each. Called from any thread. */
    default void topicSpooled(String topic) {}

    /** Called from any thread. */
    default void spoolDelivered(String topic, long records) {}

    /** Called from any thread. */
    default void spoolPossiblyDuplicated(String topic, long records) {}

    default void connectionOpened(int nodeId) {}

    default void connectionClosed(int nodeId) {}

    default void authenticated(boolean succeeded, boolean canReauthenticate) {}

    default void reauthenticated(boolean succeeded, long latencyNs) {}

    /** A whole request frame has left. */
    default void requestWritten(int nodeId, int bytes) {}

    /** A whole reply frame has arrived. */
    default void replyRead(int nodeId, int bytes) {}

    /** A request that expects a reply was written ({@code +1}), or answered or lost (negative). */
    default void requestsInFlightChanged(int change) {}

    /** One pass of the network loop. */
    default void selected(long waitedNs, long workedNs) {}
}
