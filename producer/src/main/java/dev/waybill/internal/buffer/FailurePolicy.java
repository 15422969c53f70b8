package dev.waybill.internal.buffer;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.IncompleteBatches;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.jspecify.annotations.Nullable;

/**
 * What one record's failure means for others: it fails its transaction, and under {@code waybill.stop.on.failure} it
 * stops its partition, or its topic if it had no partition yet. Thread-safe.
 */
public final class FailurePolicy {
    private final boolean stopOnFailure;
    private final SendState sendState;
    private final IncompleteBatches incomplete;
    private final Mailbox mailbox;
    private final Map<String, KafkaException> stoppedTopics = new ConcurrentHashMap<>();
    private final Map<TopicPartition, KafkaException> stoppedPartitions = new ConcurrentHashMap<>();

    FailurePolicy(boolean stopOnFailure, SendState sendState, IncompleteBatches incomplete, Mailbox mailbox) {
        this.stopOnFailure = stopOnFailure;
        this.sendState = sendState;
        this.incomplete = incomplete;
        this.mailbox = mailbox;
    }

    /** Throws if an earlier failure has stopped the topic, or the partition if one is given. */
    public void checkNotStopped(String topic, @Nullable PartitionBuffer partition) {
        KafkaException cause = stopOnFailure ? stopCause(topic, partition) : null;
        if (cause != null) {
            throw Exceptions.copyOf(cause);
        }
    }

    /** As the other, without looking up the topic's name, which with many partitions costs two cache misses. */
    void checkNotStopped(PartitionBuffer partition) {
        if (stopOnFailure) {
            checkNotStopped(partition.partition().topic(), partition);
        }
    }

    /** What records for the topic, or for the partition if one is given, must fail with; or null. */
    public @Nullable KafkaException stopCause(String topic, @Nullable PartitionBuffer partition) {
        KafkaException cause = stoppedTopics.get(topic);
        return cause != null || partition == null ? cause : stoppedPartitions.get(partition.partition());
    }

    /**
     * Takes note of whatever kept a record from a batch, and returns it as an exception that carries its outcome.
     *
     * <p>An exception that is thrown at the caller leaves the transaction open, as in KafkaProducer. One that goes to a
     * future or a callback, which nobody may read, fails it.
     */
    @CanIgnoreReturnValue
    public Exception recordFailed(
            AppendMode mode, String topic, @Nullable PartitionBuffer partition, Throwable thrown) {
        Exception error = thrown instanceof Exception exception
                ? exception
                : new KafkaException("Sending failed: " + thrown, thrown);
        Failure.unsent(false).attachTo(error);
        Transaction transaction = sendState.transaction();
        if (transaction != null && (!mode.blocks || error instanceof ApiException) && transaction.fail(error)) {
            mailbox.wakeEngine();
        }
        KafkaException unused = stopAfter(topic, partition, error);
        return error;
    }

    /** Gives its verdict to a record that was never accepted. The caller reports it. */
    public void refuse(String topic, Exception error) {
        incomplete.countRefused(topic, Failure.unsent(false).attachTo(error));
    }

    /** Applies {@code waybill.stop.on.failure}, and returns what later records fail with, or null if they go on. */
    public @Nullable KafkaException stopAfter(String topic, @Nullable PartitionBuffer partition, Exception error) {
        if (!stopOnFailure) {
            return null;
        }
        // An ApiException, so that send puts it in the future and does not throw it.
        KafkaException stopped = new ApiException(
                "An earlier record for " + (partition == null ? "topic " + topic : partition.partition())
                        + " failed, and waybill.stop.on.failure lets none pass it. Close the producer, and send again"
                        + " from that record with a new one. It failed with: " + error.getMessage(),
                error);
        if (partition == null) {
            stoppedTopics.putIfAbsent(topic, stopped);
        } else {
            stoppedPartitions.putIfAbsent(partition.partition(), stopped);
        }
        return stopped;
    }
}
