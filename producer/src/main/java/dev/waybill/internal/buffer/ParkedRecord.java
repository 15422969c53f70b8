package dev.waybill.internal.buffer;

import dev.waybill.delivery.Outcome;
import dev.waybill.internal.completion.Callbacks;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.Ledger;
import dev.waybill.internal.completion.Pending;
import dev.waybill.internal.completion.Receipt;
import dev.waybill.internal.support.Roster;
import dev.waybill.internal.support.Signal;
import dev.waybill.internal.wire.batch.Fields;
import dev.waybill.internal.wire.batch.LooseRecord;
import dev.waybill.internal.wire.batch.RecordBlock;
import java.util.function.IntSupplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A record from {@code sendAsync} that waits for its topic's metadata. It ends either placed in a lane or failed. */
final class ParkedRecord implements Pending {
    /** What a batch of this record alone would take beyond the record's bytes, which is more than this object does. */
    private static final int OWN_BYTES = RecordBlock.HEADER_BYTES + Batch.OWN_BYTES + Batch.ASYNC_BYTES;

    final LooseRecord content;
    final long entryNs;
    private final Topic topic;
    private final Ledger ledger;
    private final Callback callback;
    private final Roster.Place<Pending> place = new Roster.Place<>(this);
    private final Signal moved = new Signal();

    /** The application's partitioner, until it has answered. */
    private @Nullable IntSupplier partitioner;

    private volatile int partition;
    private volatile @Nullable Receipt placedIn;
    private volatile boolean flushed;
    private volatile boolean decided;
    private volatile boolean calledBack;

    ParkedRecord(
            Topic topic,
            Ledger ledger,
            LooseRecord content,
            int partition,
            @Nullable IntSupplier partitioner,
            long entryNs,
            Callback callback) {
        this.topic = topic;
        this.ledger = ledger;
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

    Lane lane(Routing routing) {
        return routing.lane(partition, content.key(), 0, Fields.lengthOf(content.key()), entryNs);
    }

    void placeIn(Lane lane) {
        Batch batch = lane.reserveAccepted(content.maxSize(), Batch.ASYNC_BYTES, entryNs);
        try {
            batch.block().append(content);
            int keyLength = Fields.lengthOf(content.key());
            int valueLength = Fields.lengthOf(content.value());
            // One step for the ledger, so that a report counts the record once. Its callback completes its future.
            synchronized (ledger) {
                var unused = batch.receipt().add(content.timestampMs(), keyLength, valueLength, callback);
                placedIn = batch.receipt();
                decided = true;
                ledger.decided();
                ledger.finished(this);
            }
        } finally {
            lane.publish(batch, content.maxSize());
        }
        if (flushed) {
            batch.endLinger();
        }
        moved.raise();
    }

    /** Fails the record with an exception of its own, and runs {@code afterCallback} once it has been reported. */
    void fail(Exception error, Runnable afterCallback) {
        Failure.unsent(false).attachTo(error);
        synchronized (ledger) {
            decided = true;
            ledger.count(topic.name(), 1, Outcome.NOT_WRITTEN);
            ledger.decided();
        }
        ledger.callbacks().execute(() -> {
            Callbacks.call(callback, Callbacks.noPosition(new TopicPartition(topic.name(), partition)), error);
            afterCallback.run();
            ledger.finished(this);
            calledBack = true;
            moved.raise();
        });
    }

    @Override
    public Roster.Place<Pending> place() {
        return place;
    }

    @Override
    public int undecided() {
        return decided ? 0 : 1;
    }

    @Override
    public void endLinger() {
        flushed = true;
        Receipt receipt = placedIn;
        if (receipt != null) {
            receipt.endLinger();
        }
    }

    @Override
    public boolean awaitFinished(long deadlineNs) throws InterruptedException {
        if (!moved.await(() -> calledBack || placedIn != null, ledger.clock(), deadlineNs)) {
            return false;
        }
        Receipt receipt = placedIn;
        return receipt == null || receipt.awaitFinished(deadlineNs);
    }

    @Override
    public void abandon(KafkaException cause) {
        topic.parking().failAll(cause);
    }
}
