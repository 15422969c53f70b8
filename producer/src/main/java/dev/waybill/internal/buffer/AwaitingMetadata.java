package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.batch.SerializedRecord;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One topic's records that wait, in order, for metadata. When it comes a worker moves them into partition buffers,
 * since that may run the application's partitioner. The topic's monitor guards the queues, and whoever takes a record
 * off one owns it.
 */
public final class AwaitingMetadata {
    private final Topic topic;
    private final RecordAccumulator accumulator;
    private final MemoryAccount account = new MemoryAccount();
    private final ArrayDeque<UnroutedRecord> waiting = new ArrayDeque<>();

    /** Records for a partition that the topic does not have. They stand aside, so that others can pass. */
    private final ArrayDeque<UnroutedRecord> aside = new ArrayDeque<>();

    private boolean placing;
    private long oldestEntryNs = Nanos.NEVER;

    AwaitingMetadata(Topic topic, RecordAccumulator accumulator) {
        this.topic = topic;
        this.accumulator = accumulator;
    }

    /**
     * Parks a record, or returns false if the topic has meanwhile become ready for it. Throws if it is refused.
     *
     * @param partitioner the application's choice of partition, to be asked for later; null to use {@code partition}
     */
    public boolean park(
            SerializedRecord content,
            int partition,
            @Nullable IntSupplier partitioner,
            long entryNs,
            Callback callback) {
        long charge = UnroutedRecord.charge(content.maxSize());
        synchronized (topic) {
            if (topic.routing(partition) != null) {
                return false;
            }
            long unused = topic.ask(partition, entryNs);
            topic.checkNotStopped();
            topic.checkNotRefused();
            UnroutedRecord record = new UnroutedRecord(
                    topic, accumulator.incomplete(), content, partition, partitioner, entryNs, callback);
            synchronized (accumulator.sendState()) {
                accumulator.sendState().checkAgain();
                if (!accumulator.budget().tryTake(account, charge)) {
                    throw accumulator.exhausted("topic " + topic.name(), account, charge, 0);
                }
                accumulator.incomplete().open(record);
                waiting.addLast(record);
            }
            if (entryNs < oldestEntryNs) {
                oldestEntryNs = entryNs;
                accumulator.mailbox().wanted(topic);
            }
            return true;
        }
    }

    /** Tells the budget whether what is parked here will be slow to leave. */
    void setStalled(boolean stalled) {
        accumulator.budget().setStalled(account, stalled);
    }

    /** Called under the topic's monitor when it has new routing. */
    void placeThenShow() {
        while (!aside.isEmpty()) {
            waiting.addFirst(aside.removeLast());
        }
        if (placing) {
            return;
        }
        if (waiting.isEmpty()) {
            topic.showLatest();
        } else {
            placing = true;
            accumulator.workers().execute(this::placeAll);
        }
    }

    private void placeAll() {
        for (UnroutedRecord record = nextOrShow(); record != null; record = nextOrShow()) {
            // The record stays queued while the application's code runs, so that it can still expire on time.
            Throwable thrown = null;
            try {
                record.choosePartition();
            } catch (Throwable partitionerFailed) { // Scala and Kotlin throw checked exceptions too.
                thrown = partitionerFailed;
            }
            Routing routing = claim(record);
            if (routing != null && thrown != null) {
                fail(record, null, thrown instanceof Exception error ? error : new KafkaException(thrown));
            } else if (routing != null) {
                place(record, record.partitionBuffer(routing));
            }
        }
        // A commit or close may be waiting for nothing but these records.
        accumulator.mailbox().wakeEngine();
    }

    private @Nullable UnroutedRecord nextOrShow() {
        synchronized (topic) {
            UnroutedRecord next = topic.latest() == null ? null : waiting.peekFirst();
            if (next == null) {
                placing = false;
                topic.showLatest();
            }
            return next;
        }
    }

    /** Takes the record off the queue and returns its routing, or null if it is gone or must wait longer. */
    private @Nullable Routing claim(UnroutedRecord record) {
        synchronized (topic) {
            Routing routing = topic.latest();
            if (routing == null || waiting.peekFirst() != record) {
                return null;
            }
            waiting.removeFirst();
            if (routing.has(record.partition())) {
                return routing;
            }
            aside.addLast(record);
            long unused = topic.ask(record.partition(), record.entryNs);
            return null;
        }
    }

    private void place(UnroutedRecord record, PartitionBuffer partitionBuffer) {
        try {
            record.placeIn(partitionBuffer);
            release(record);
        } catch (KafkaException refused) {
            fail(record, partitionBuffer, refused);
        }
    }

    /** Fails the records whose time is up, and returns when to call again. */
    public long expire(long nowNs) {
        long timeoutNs = accumulator.deadlines().timeoutNs();
        synchronized (topic) {
            if (oldestEntryNs != Nanos.NEVER && oldestEntryNs + timeoutNs <= nowNs) {
                // Those that are nearly due go too, so that a long queue is walked a few times and not for each.
                long entryLimitNs = nowNs - timeoutNs + timeoutNs / 20;
                failWhere(record -> record.entryNs <= entryLimitNs, null, nowNs);
            }
            return oldestEntryNs == Nanos.NEVER ? Nanos.NEVER : oldestEntryNs + timeoutNs;
        }
    }

    /** Fails every record that is still parked. */
    public void failAll(KafkaException cause) {
        synchronized (topic) {
            failWhere(record -> true, cause, 0);
        }
    }

    public boolean isEmpty() {
        synchronized (topic) {
            return waiting.isEmpty() && aside.isEmpty();
        }
    }

    private void failWhere(Predicate<UnroutedRecord> doomed, @Nullable KafkaException cause, long nowNs) {
        oldestEntryNs = Nanos.NEVER;
        KafkaException stopped = null;
        for (ArrayDeque<UnroutedRecord> queue : List.of(aside, waiting)) {
            for (Iterator<UnroutedRecord> records = queue.iterator(); records.hasNext(); ) {
                UnroutedRecord record = records.next();
                if (doomed.test(record)) {
                    records.remove();
                    KafkaException error = cause == null ? timedOut(record, nowNs) : Exceptions.copyOf(cause);
                    stopped = failAlone(record, null, error);
                } else {
                    oldestEntryNs = Math.min(oldestEntryNs, record.entryNs);
                }
            }
        }
        if (stopped != null && !isEmpty()) {
            failAll(stopped);
        }
    }

    private TimeoutException timedOut(UnroutedRecord record, long nowNs) {
        return new TimeoutException("Expiring a record for topic " + topic.name() + " after "
                + Nanos.toMs(nowNs - record.entryNs) + " ms (delivery.timeout.ms). It was waiting for "
                + topic.waitingFor(record.partition()));
    }

    private void fail(UnroutedRecord record, @Nullable PartitionBuffer partitionBuffer, Exception error) {
        KafkaException stopped = failAlone(record, partitionBuffer, error);
        if (stopped != null && partitionBuffer == null) {
            failAll(stopped);
        }
    }

    /** Returns what later records must fail with, if this failure stops them. */
    private @Nullable KafkaException failAlone(
            UnroutedRecord record, @Nullable PartitionBuffer partitionBuffer, Exception error) {
        KafkaException stopped = accumulator.noteFailure(topic, partitionBuffer, error, true);
        record.fail(error, () -> release(record));
        return stopped;
    }

    private void release(UnroutedRecord record) {
        accumulator.budget().give(account, UnroutedRecord.charge(record.content.maxSize()));
    }
}
