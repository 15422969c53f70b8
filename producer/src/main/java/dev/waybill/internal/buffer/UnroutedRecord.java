package dev.waybill.internal.buffer;

import dev.waybill.delivery.Outcome;
import dev.waybill.internal.completion.BatchResult;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.Incomplete;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.completion.Verdict;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.support.Signal;
import dev.waybill.internal.wire.batch.Fields;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import dev.waybill.internal.wire.batch.SerializedRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A record from {@code sendAsync} that waits for its topic's metadata. Once it is handed over, the engine alone ends it:
 * placed in a batch, or failed.
 */
public final class UnroutedRecord implements Incomplete {
    /** What a batch of this record alone would take beyond the record's bytes, which is more than this object does. */
    private static final int OWN_BYTES =
            RecordBatchBuilder.HEADER_BYTES + ProducerBatch.OWN_BYTES + AppendMode.SEND_ASYNC.bookkeepingBytes;

    private final Topic topic;
    private final IncompleteBatches incomplete;
    private final MemoryBudget budget;
    private final long entryNs;
    private final long chargedBytes;
    private final Signal ended = new Signal();

    /** Null once it has ended, so that an entry that is not yet removed holds no data. */
    private @Nullable Content content;

    /** Whether the engine had no other record of the topic to take, and so must be told of this one. */
    boolean isFirstArrival;

    private int partition;
    private @Nullable Throwable partitionerFailure;

    /** The application's partitioner, until it has answered. Clearing it publishes the two fields above. */
    private volatile @Nullable IntSupplier partitioner;

    private volatile @Nullable BatchResult placedIn;
    private volatile boolean flushed;
    private volatile boolean finished;

    private record Content(SerializedRecord record, Callback callback) {}

    UnroutedRecord(
            Topic topic,
            IncompleteBatches incomplete,
            MemoryBudget budget,
            SerializedRecord record,
            int partition,
            @Nullable IntSupplier partitioner,
            long entryNs,
            Callback callback) {
        this.topic = topic;
        this.incomplete = incomplete;
        this.budget = budget;
        this.content = new Content(record, callback);
        this.chargedBytes = charge(record);
        this.partition = partition;
        this.partitioner = partitioner;
        this.entryNs = entryNs;
    }

    /** Twice its size, since the batch that takes it may be half empty and is not asked whether it has room. */
    static long charge(SerializedRecord record) {
        return 2L * record.maxSize() + OWN_BYTES;
    }

    public long entryNs() {
        return entryNs;
    }

    /** The partition that it names or was given, or {@link Routing#ANY_PARTITION}. */
    public int partition() {
        return partition;
    }

    public boolean needsPartitioner() {
        return partitioner != null;
    }

    /** Runs the application's partitioner, so never on the network thread. */
    public void runPartitioner() {
        IntSupplier pending = partitioner;
        if (pending != null) {
            try {
                partition = pending.getAsInt();
            } catch (Throwable thrown) { // Scala and Kotlin throw checked exceptions too.
                partitionerFailure = thrown;
            }
            partitioner = null;
        }
    }

    /** What the partitioner threw, or null. */
    public @Nullable Throwable partitionerFailure() {
        return partitionerFailure;
    }

    public PartitionBuffer target(Routing routing) {
        byte[] key = Objects.requireNonNull(content).record().key();
        return routing.partitionBuffer(partition, key, 0, Fields.lengthOf(key), entryNs);
    }

    /** Moves it into a batch, whose verdict becomes its own. Throws if the partition has been stopped. */
    public void place(PartitionBuffer target, RecordAppender appender) {
        Content moved = Objects.requireNonNull(content);
        BatchResult result = appender.appendRoutedLate(target, moved.record(), entryNs, moved.callback());
        content = null;
        placedIn = result;
        incomplete.decided();
        if (flushed) {
            result.endLinger();
        }
        finish();
    }

    /** Fails records of one topic with one exception, which carries its outcome, and reports them in one task. */
    public static void fail(List<UnroutedRecord> records, Exception error) {
        UnroutedRecord first = records.get(0);
        List<Callback> callbacks = new ArrayList<>(records.size());
        for (UnroutedRecord record : records) {
            callbacks.add(Objects.requireNonNull(record.content).callback());
            record.content = null;
            record.partitioner = null;
        }
        first.incomplete.count(first.topic.name(), records.size(), new Verdict(-1, -1, error, Outcome.NOT_WRITTEN));
        records.forEach(record -> record.incomplete.decided());
        first.incomplete.callbacks().execute(() -> {
            for (int i = 0; i < records.size(); i++) {
                UnroutedRecord record = records.get(i);
                TopicPartition where = new TopicPartition(record.topic.name(), record.partition);
                CallbackExecutor.call(callbacks.get(i), CallbackExecutor.noPosition(where), error);
                record.finish();
            }
        });
    }

    private void finish() {
        budget.release(topic.unroutedAccount(), chargedBytes);
        finished = true;
        incomplete.finished();
        ended.raise();
    }

    @Override
    public int acceptedRecords() {
        return 1;
    }

    @Override
    public boolean isFinished() {
        // Until its batch is finished too, or a flush that looked between the two entries could miss both.
        BatchResult result = finished ? placedIn : null;
        return finished && (result == null || result.isFinished());
    }

    @Override
    public void endLinger() {
        flushed = true;
        BatchResult result = placedIn;
        if (result != null) {
            result.endLinger();
        }
    }

    @Override
    public boolean awaitFinished(long deadlineNs) throws InterruptedException {
        if (!ended.await(() -> finished, incomplete.clock(), deadlineNs)) {
            return false;
        }
        BatchResult result = placedIn;
        return result == null || result.awaitFinished(deadlineNs);
    }

    @Override
    public void abandon(KafkaException cause) {
        if (content != null) {
            fail(List.of(this), Failure.unsent(false).attachTo(Exceptions.copyOf(cause)));
        }
    }
}
