package dev.waybill.internal.engine.spool;

import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.ResponseHandler;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Fetch;
import dev.waybill.internal.wire.ListOffsets;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/**
 * Looks through a partition's log for batches that may be there. Finding one proves it delivered. Not finding it proves
 * something only if every offset from the start of the search to the committed end was seen, which retention, compaction
 * or a missing right can prevent.
 */
final class LogSearch {
    private static final int FETCH_BYTES = 1 << 20;

    /** Hears how a step ends. */
    interface Listener {
        /** Returns whether this batch is one of those sought. */
        boolean onBatch(Fetch.BatchHeader header);

        /** The step is over. With a cause it has failed, and may be repeated later. */
        void onStep(@Nullable String cause);
    }

    private final TopicPartition partition;
    private final Listener listener;
    private long next;

    /** How far the log was committed when this pass began, or -1 until the leader has said. */
    private long end = -1;

    private boolean needsLogStart;
    private boolean finished;
    private @Nullable String obstacle;

    LogSearch(TopicPartition partition, long from, Listener listener) {
        this.partition = partition;
        this.next = from;
        this.listener = listener;
    }

    /** The offset before which everything has been seen or is gone. */
    long position() {
        return next;
    }

    boolean isFinished() {
        return finished;
    }

    /** Why a batch that was not found may be in the log all the same, or null. */
    @Nullable
    String obstacle() {
        return obstacle;
    }

    /** Goes on to what has been appended since. */
    void reopen() {
        finished = false;
        end = -1;
    }

    void step(Connection connection) {
        if (end < 0) {
            // A new leader answers this only once it knows all that is committed, which a fetch does not wait for.
            list(connection, ListOffsets.LATEST, this::setEnd);
        } else if (needsLogStart) {
            list(connection, ListOffsets.EARLIEST, this::setLogStart);
        } else {
            connection.send(new Fetch.Call(partition, next, FETCH_BYTES), ResponseHandler.of(this::read, this::lost));
        }
    }

    private void list(Connection connection, long which, LongConsumer take) {
        connection.send(
                new ListOffsets.Call(List.of(partition), which),
                ResponseHandler.of(
                        reply -> {
                            ListOffsets.Result result =
                                    Objects.requireNonNull(reply.results().get(partition));
                            if (result.error() == ErrorCode.NONE && result.offset() >= 0) {
                                take.accept(result.offset());
                                endStep();
                            } else {
                                refused(result.error());
                            }
                        },
                        this::lost));
    }

    private void setEnd(long offset) {
        end = offset;
        if (next > end) {
            obstacle = "the log has become shorter";
            needsLogStart = true;
            next = 0;
        }
    }

    private void setLogStart(long offset) {
        needsLogStart = false;
        if (offset > next) {
            obstacle = "retention has removed that part of the log";
            next = offset;
        }
    }

    private void read(Fetch.Reply reply) {
        if (reply.error() == ErrorCode.OFFSET_OUT_OF_RANGE) {
            needsLogStart = true;
            end = -1;
            listener.onStep("its log to be read: " + reply.error());
            return;
        } else if (reply.error() != ErrorCode.NONE) {
            refused(reply.error());
            return;
        }
        long from = next;
        for (Fetch.BatchHeader header : reply.batches()) {
            if (header.baseOffset() > next) {
                obstacle = "compaction has removed that part of the log";
            }
            if (header.endOffset() > next && listener.onBatch(header)) {
                // The batches that are still sought came after this one.
                obstacle = null;
            }
            next = Math.max(next, header.endOffset());
        }
        if (next > from) {
            endStep();
        } else if (reply.highWatermark() >= end) {
            giveUp("compaction has removed that part of the log");
        } else {
            end = -1;
            listener.onStep("its log to be read");
        }
    }

    private void endStep() {
        finished = next >= end;
        listener.onStep(null);
    }

    private void refused(ErrorCode error) {
        if (error.isRetriable() && error != ErrorCode.CORRUPT_MESSAGE) {
            end = -1;
            listener.onStep("its log to be read: " + error);
        } else if (error == ErrorCode.TOPIC_AUTHORIZATION_FAILED) {
            giveUp("this principal lacks the Read ACL on the topic, with which the log would tell");
        } else {
            giveUp("the log cannot be read: " + error);
        }
    }

    private void giveUp(String why) {
        obstacle = why;
        finished = true;
        listener.onStep(null);
    }

    private void lost(KafkaException cause) {
        if (cause instanceof UnsupportedVersionException) {
            giveUp("the log cannot be read: " + cause.getMessage());
        } else {
            end = -1;
            listener.onStep("its log to be read: " + cause.getMessage());
        }
    }
}
