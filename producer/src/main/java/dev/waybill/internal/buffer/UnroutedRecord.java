package dev.waybill.internal.buffer;

import dev.waybill.delivery.Outcome;
import dev.waybill.internal.completion.BatchResult;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.Incomplete;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.support.IntrusiveList;
import dev.waybill.internal.support.Signal;
import dev.waybill.internal.wire.batch.Fields;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import dev.waybill.internal.wire.batch.SerializedRecord;
import java.util.function.IntSupplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A record from {@code sendAsync} that waits for its topic's metadata. It ends either placed in a partition buffer or
 * failed.
 */
final class UnroutedRecord implements Incomplete {
    /** What a batch of this record alone would take beyond the record's bytes, which is more than this object does. */
    private static final int OWN_BYTES =
            RecordBatchBuilder.HEADER_BYTES + ProducerBatch.OWN_BYTES + ProducerBatch.ASYNC_BYTES;

    final SerializedRecord content;
    final long entryNs;
    private final Topic topic;
    private final IncompleteBatches incomplete;
    private final Callback callback;
    private final IntrusiveList.Node<Incomplete> place = new IntrusiveList.Node<>(this);
    private final Signal moved = new Signal();

    /** The application's partitioner, until it has answered. */
    private @Nullable IntSupplier partitioner;

    private volatile int partition;
    private volatile @Nullable BatchResult placedIn;
    private volatile boolean flushed;
    private volatile boolean decided;
    private volatile boolean calledBack;

    UnroutedRecord(
            Topic topic,
            IncompleteBatches incomplete,
            SerializedRecord content,
            int partition,
            @Nullable IntSupplier partitioner,
            long entryNs,
            Callback callback) {
        this.topic = topic;
        this.incomplete = incomplete;
        this.content = content;
        this.partition = partition;
        this.partitioner = partitioner;
        this.entryNs = entryNs;
        this.callback = callback;
    }

    /** Twice its size, since the batch that takes it may be half empty and is not asked whether it has room. */
    static long charge(int recordBytes) {
        return 2L * recordBytes + OWN_BYTES;
    }

    int partition() {
        return partition;
    }

    /** Runs the application's partitioner, if there is one still to run. */
    void choosePartition() {
        if (partitioner != null) {
            partition = partitioner.getAsInt();
            partitioner = null;
        }
    }

    PartitionBuffer partitionBuffer(Routing routing) {
        return routing.partitionBuffer(partition, content.key(), 0, Fields.lengthOf(content.key()), entryNs);
    }

    void placeIn(PartitionBuffer partitionBuffer) {
        ProducerBatch batch = partitionBuffer.reserveAccepted(content.maxSize(), ProducerBatch.ASYNC_BYTES, entryNs);
        try {
            batch.builder().append(content);
            int keyLength = Fields.lengthOf(content.key());
            int valueLength = Fields.lengthOf(content.value());
            // One step for the list of incomplete batches, so that a report counts the record once. Its callback
            // completes its future.
            synchronized (incomplete) {
                var unused = batch.batchResult().add(content.timestampMs(), keyLength, valueLength, callback);
                placedIn = batch.batchResult();
                decided = true;
                incomplete.decided();
                incomplete.finished(this);
            }
        } finally {
            partitionBuffer.publish(batch, content.maxSize());
        }
        if (flushed) {
            batch.endLinger();
        }
        moved.raise();
    }

    /** Fails the record with an exception of its own, and runs {@code afterCallback} once it has been reported. */
    void fail(Exception error, Runnable afterCallback) {
        Failure.unsent(false).attachTo(error);
        synchronized (incomplete) {
            decided = true;
            incomplete.count(topic.name(), 1, Outcome.NOT_WRITTEN);
            incomplete.decided();
        }
        incomplete.callbacks().execute(() -> {
            CallbackExecutor.call(
                    callback, CallbackExecutor.noPosition(new TopicPartition(topic.name(), partition)), error);
            afterCallback.run();
            incomplete.finished(this);
            calledBack = true;
            moved.raise();
        });
    }

    @Override
    public IntrusiveList.Node<Incomplete> place() {
        return place;
    }

    @Override
    public int undecided() {
        return decided ? 0 : 1;
    }

    @Override
    public void endLinger() {
        flushed = true;
        BatchResult batchResult = placedIn;
        if (batchResult != null) {
            batchResult.endLinger();
        }
    }

    @Override
    public boolean awaitFinished(long deadlineNs) throws InterruptedException {
        if (!moved.await(() -> calledBack || placedIn != null, incomplete.clock(), deadlineNs)) {
            return false;
        }
        BatchResult batchResult = placedIn;
        return batchResult == null || batchResult.awaitFinished(deadlineNs);
    }

    @Override
    public void abandon(KafkaException cause) {
        topic.awaitingMetadata().failAll(cause);
    }
}
