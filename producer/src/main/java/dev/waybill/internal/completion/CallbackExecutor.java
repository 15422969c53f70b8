package dev.waybill.internal.completion;

import dev.waybill.delivery.TopicWriter;
import java.util.concurrent.Executor;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where the application's callbacks run: one at a time, in the order given, and never on the network thread. */
public abstract class CallbackExecutor implements Executor {
    /** What {@link #currentTask} returns while there is none. */
    public static final long IDLE = -1;

    private static final Logger LOG = LoggerFactory.getLogger(CallbackExecutor.class);

    /** Whether the calling code is running in one of these callbacks. */
    public abstract boolean isCurrent();

    /** A number that changes with each task, or {@link #IDLE}. */
    public long currentTask() {
        return IDLE;
    }

    /** Network thread only. Runs code that hands over many tasks, which need not begin before it returns. */
    public void gather(Runnable handOver) {
        handOver.run();
    }

    /** Where the current task stands. */
    public StackTraceElement[] stack() {
        return new StackTraceElement[0];
    }

    /** Logs and throws if called inside a callback, where {@code call} would wait for its own thread. */
    public final void forbid(String call) {
        if (isCurrent()) {
            String message = "Calling " + call + " inside a callback is not permitted because it may lead to deadlock.";
            LOG.error(message);
            throw new KafkaException(message);
        }
    }

    /** What a callback gets in place of a position when its record failed. */
    public static RecordMetadata noPosition(TopicPartition partition) {
        return new RecordMetadata(partition, -1, -1, -1, -1, -1);
    }

    /** Calls a callback. Nothing that it throws may cost another record its own. */
    public static void call(Callback callback, RecordMetadata metadata, @Nullable Exception error) {
        try {
            callback.onCompletion(metadata, error);
        } catch (Throwable thrown) {
            ignore(thrown);
        }
    }

    /** Tells a writer's listener of a failure, on the same terms. */
    public static void call(
            TopicWriter.Listener listener, long id, ProducerRecord<byte[], byte[]> record, Exception error) {
        try {
            listener.onFailed(id, record, error);
        } catch (Throwable thrown) {
            ignore(thrown);
        }
    }

    static void ignore(Throwable thrown) {
        LOG.error("A callback threw. The record's verdict stands and the producer goes on.", thrown);
    }
}
