package dev.waybill.internal.completion;

import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.support.BytePool;
import dev.waybill.internal.support.Signal;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import dev.waybill.internal.wire.batch.SerializedRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The verdicts of one batch's records, and who is to hear them. A record's future is only an index into this.
 *
 * <p>A sender adds a record while it holds the batch. Once that is sealed, the network thread decides the verdicts and
 * then calls {@link #report}, which hands the rest to the callback thread.
 */
public final class BatchResult implements Incomplete {
    /** The batch that the result is for. */
    public interface Source {
        /** Lets no more records in. Returns false if a sender is still adding the last one. */
        boolean seal();

        /** Lets no more records in, and tells the engine that the batch can go. */
        void endLinger();

        /** A thread has begun to wait for one of the records, so lingering for more would only delay it. */
        void hurry();

        /** Nothing more will be reported, so the records' bookkeeping can be freed. */
        void finished();
    }

    /** More threads than this take longer to wake and send again than the shortest linger, which then delays nobody. */
    private static final int FEW_WAITERS = 256;

    private final TopicPartition partition;
    private final IncompleteBatches incomplete;
    private final Source source;
    private final BytePool pool;

    private final Signal progress = new Signal();
    private final Signal end = new Signal();

    private int count;
    private int acceptedRecords;
    private @Nullable CallbackList callbacks;
    private @Nullable WriterRecords shares;

    private int decided;
    private boolean reported;
    private volatile @Nullable Verdict shared;
    /** A verdict for each record, made only if the batch was broken up. */
    private volatile @Nullable AtomicReferenceArray<Verdict> separate;

    private final List<FailedPart> failedParts = new ArrayList<>(0);

    private volatile int calledBackUpTo;
    private volatile boolean finished;

    public BatchResult(TopicPartition partition, IncompleteBatches incomplete, BytePool pool, Source source) {
        this.pool = pool;
        this.partition = partition;
        this.incomplete = incomplete;
        this.source = source;
    }

    /** Adds a record that was sent with {@code send} or {@code sendAsync}. */
    public RecordFuture add(long timestampMs, int keyLength, int valueLength, @Nullable Callback callback) {
        RecordFuture future = new RecordFuture(this, count, timestampMs, keyLength, valueLength, callback != null);
        if (callback != null) {
            if (callbacks == null) {
                callbacks = new CallbackList(pool);
            }
            callbacks.add(count, timestampMs, keyLength, valueLength, callback);
        }
        count++;
        return future;
    }

    /** Adds a record that was sent with a {@link TopicWriter}. */
    public void add(long id, TopicWriter.Listener listener) {
        WriterRecords share = shares;
        while (share != null && share.listener != listener) {
            share = share.next;
        }
        if (share == null) {
            share = new WriterRecords(listener, pool, shares);
            shares = share;
        }
        share.add(count, id);
        count++;
    }

    /** Counts the record just added as accepted here, as one that waited for metadata was not. */
    public void countAccepted() {
        acceptedRecords++;
    }

    /** Whether the records' bytes must be {@linkplain #keep kept} if they fail. */
    public boolean reportsContent() {
        return shares != null;
    }

    /** Keeps the content of records that are about to fail, for their writers' listeners. */
    public void keep(int @Nullable [] indexes, RecordBatchBuilder content) {
        failedParts.add(new FailedPart(indexes, content));
    }

    /**
     * Decides records that were sent together, and completes the futures of those without a callback.
     *
     * @param indexes their places in the original batch, or null for all of it
     */
    public void decide(int @Nullable [] indexes, Verdict verdict) {
        int records = indexes == null ? count : indexes.length;
        // Counted first, so that whoever sees a future complete also finds it in the next report.
        decided += records;
        incomplete.count(partition.topic(), records, verdict);
        if (decided == count) {
            incomplete.decided();
        }
        if (indexes == null) {
            shared = verdict;
        } else {
            AtomicReferenceArray<Verdict> each = separate;
            if (each == null) {
                each = new AtomicReferenceArray<>(count);
                separate = each;
            }
            for (int i = 0; i < indexes.length; i++) {
                each.set(indexes[i], verdict.shifted(i));
            }
        }
        progress.raise();
    }

    public boolean isDecided() {
        return shared != null || (separate != null && decided == count);
    }

    /** Runs the callbacks of a decided batch. The caller keeps the order between batches. */
    public void report() {
        reported = true;
        if (callbacks == null && shares == null) {
            finish();
        } else {
            incomplete.callbacks().execute(this::callBack);
        }
    }

    private void callBack() {
        try {
            if (callbacks != null) {
                callbacks.report(this);
                callbacks = null;
            }
            if (shares != null) {
                tellWriters();
            }
        } finally {
            finish();
        }
    }

    private void tellWriters() {
        SerializedRecord[] content = new SerializedRecord[failedParts.isEmpty() ? 0 : count];
        failedParts.forEach(part -> part.copyInto(content));
        failedParts.clear();
        for (WriterRecords share = shares; share != null; share = share.next) {
            share.report(this, content);
        }
        shares = null;
    }

    private void finish() {
        source.finished();
        calledBackUpTo = count;
        finished = true;
        incomplete.finished();
        progress.raise();
        end.raise();
    }

    @Override
    public int acceptedRecords() {
        return acceptedRecords;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public void endLinger() {
        source.endLinger();
    }

    @Override
    public boolean awaitFinished(long deadlineNs) throws InterruptedException {
        return end.await(() -> finished, incomplete.clock(), deadlineNs);
    }

    @Override
    public void abandon(KafkaException cause) {
        if (!source.seal()) {
            return;
        }
        if (!isDecided()) {
            int[] open =
                    IntStream.range(0, count).filter(i -> verdict(i) == null).toArray();
            decide(open, Verdict.failed(cause, Failure.unknown()));
        }
        if (!reported) {
            report();
        }
    }

    TopicPartition partition() {
        return partition;
    }

    IncompleteBatches incomplete() {
        return incomplete;
    }

    @Nullable
    Verdict verdict(int index) {
        Verdict all = shared;
        if (all != null) {
            return all;
        }
        AtomicReferenceArray<Verdict> each = separate;
        return each == null ? null : each.get(index);
    }

    /** The verdict of a record that is known to have one. */
    Verdict finalVerdict(int index) {
        return Objects.requireNonNull(verdict(index));
    }

    /** Where a record that was written lies. */
    RecordMetadata position(int index, long timestampMs, int keyLength, int valueLength) {
        Verdict verdict = finalVerdict(index);
        long storedMs = verdict.appendTimeMs() < 0 ? timestampMs : verdict.appendTimeMs();
        int offsetDelta = shared == null ? 0 : index;
        return new RecordMetadata(partition, verdict.baseOffset(), offsetDelta, storedMs, keyLength, valueLength);
    }

    void calledBack(int index) {
        calledBackUpTo = index + 1;
        progress.raise();
    }

    boolean isCalledBack(int index) {
        return index < calledBackUpTo;
    }

    boolean await(RecordFuture future, long deadlineNs) throws InterruptedException {
        int waiters = incomplete.waiters.incrementAndGet();
        try {
            if (waiters <= FEW_WAITERS) {
                source.hurry();
            }
            return progress.await(future::isDone, incomplete.clock(), deadlineNs);
        } finally {
            incomplete.waiters.decrementAndGet();
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record FailedPart(int @Nullable [] indexes, RecordBatchBuilder content) {
        void copyInto(SerializedRecord[] byIndex) {
            List<SerializedRecord> records = content.records();
            for (int i = 0; i < records.size(); i++) {
                byIndex[indexes == null ? i : indexes[i]] = records.get(i);
            }
        }
    }
}
