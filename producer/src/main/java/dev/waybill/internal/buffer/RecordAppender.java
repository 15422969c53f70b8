package dev.waybill.internal.buffer;

import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.completion.BatchResult;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.completion.RecordFuture;
import dev.waybill.internal.memory.MemoryAccount;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.wire.batch.Fields;
import dev.waybill.internal.wire.batch.HeaderBlock;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import dev.waybill.internal.wire.batch.SerializedRecord;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * The one way of a serialized record into the producer. Every entrance takes the same steps: {@link #checkOpen}, find its
 * {@link #routing}, and {@link #append} it to the partition that this chooses, or {@link #appendUnrouted} while there is
 * none. Whatever fails after the first step goes to {@link FailurePolicy#recordFailed}. Thread-safe.
 *
 * <p>A record's parts are separate arguments because an object for them would triple what {@code send} allocates.
 */
public final class RecordAppender {
    private final Settings.Batching batching;
    private final int largestRecordBytes;
    private final RecordAccumulator accumulator;
    private final ProducerMetadata metadata;
    private final FailurePolicy failures;
    private final SendState sendState;
    private final IncompleteBatches incomplete;
    private final MemoryBudget budget;
    private final Mailbox mailbox;
    private final @Nullable SpoolEntrance spool;

    RecordAppender(
            Settings settings,
            RecordAccumulator accumulator,
            ProducerMetadata metadata,
            FailurePolicy failures,
            SendState sendState,
            IncompleteBatches incomplete,
            MemoryBudget budget,
            Mailbox mailbox,
            @Nullable SpoolEntrance spool) {
        Settings.Spool disk = settings.spool();
        this.batching = settings.batching();
        this.largestRecordBytes = (int) Math.min(
                Math.min(batching.recordBytes(), batching.memoryBytes()),
                disk == null ? Integer.MAX_VALUE : disk.largestRecordBytes());
        this.spool = spool;
        this.accumulator = accumulator;
        this.metadata = metadata;
        this.failures = failures;
        this.sendState = sendState;
        this.incomplete = incomplete;
        this.budget = budget;
        this.mailbox = mailbox;
    }

    /** Throws if the producer takes no records now. That is no fault of this one, whatever the cause says of another. */
    public void checkOpen() {
        try {
            sendState.check();
        } catch (RuntimeException shut) {
            throw Failure.unsent(false).attachTo(shut);
        }
    }

    /**
     * The topic's partitions. Null if it is not known to have this one and the caller may not wait. A spool always has a
     * routing, and makes the caller wait only for room.
     */
    public @Nullable Routing routing(AppendMode mode, String topic, int partition, long entryNs) {
        failures.checkNotStopped(topic, null);
        if (spool != null) {
            return spool.routing(mode, topic, entryNs);
        }
        return mode.blocks ? metadata.awaitRouting(topic, partition, entryNs) : metadata.routing(topic, partition);
    }

    /**
     * Encodes a record into its partition's batch. A null key or value has length -1.
     *
     * @param partition the one that the record names, if any
     * @param writer who hears its verdict, by {@code id}, if it comes from a {@link TopicWriter}
     * @return its future, or null if it has a writer
     */
    public @Nullable RecordFuture append(
            AppendMode mode,
            PartitionBuffer target,
            int partition,
            long entryNs,
            long timestampMs,
            byte @Nullable [] key,
            int keyOffset,
            int keyLength,
            byte @Nullable [] value,
            int valueOffset,
            int valueLength,
            HeaderBlock headers,
            @Nullable Callback callback,
            TopicWriter.@Nullable Listener writer,
            long id) {
        SpoolTopic unknown = spool != null && target.partition().partition() < 0
                ? spool.topic(target.partition().topic())
                : null;
        PartitionBuffer buffer = target;
        if (unknown != null && !unknown.tryEnter()) {
            int chosen = partition != Routing.ANY_PARTITION
                    ? partition
                    : unknown.partitionLate(
                            Fields.copy(key, keyOffset, keyLength), Fields.copy(value, valueOffset, valueLength));
            buffer = unknown.routing().partitionBuffer(chosen, null, 0, -1, entryNs);
            unknown = null;
        }
        ProducerBatch batch = null;
        int bytes = 0;
        try {
            // Checked after any wait for metadata, during which an earlier record may have failed.
            failures.checkNotStopped(buffer);
            bytes = checkedSize(keyLength, valueLength, headers);
            int bookkeeping = callback == null && writer == null ? 0 : mode.bookkeepingBytes;
            batch = accumulator.reserve(buffer, bytes, bookkeeping, entryNs, mode);
            BatchResult result = batch.batchResult();
            RecordFuture future = null;
            if (writer == null) {
                future = result.add(timestampMs, keyLength, valueLength, callback);
            } else {
                result.add(id, writer);
            }
            RecordBatchBuilder builder = batch.builder();
            int offsetDelta = unknown == null ? builder.count() : partition;
            builder.append(
                    offsetDelta, timestampMs, key, keyOffset, keyLength, value, valueOffset, valueLength, headers);
            if (mode != AppendMode.ROUTED_LATE) {
                result.countAccepted();
            }
            return future;
        } finally {
            if (batch != null) {
                accumulator.publish(batch, bytes);
            }
            if (unknown != null) {
                unknown.leave();
            }
        }
    }

    BatchResult appendRoutedLate(PartitionBuffer target, SerializedRecord record, long entryNs, Callback callback) {
        byte[] key = record.key();
        byte[] value = record.value();
        RecordFuture future = append(
                AppendMode.ROUTED_LATE,
                target,
                Routing.ANY_PARTITION,
                entryNs,
                record.timestampMs(),
                key,
                0,
                Fields.lengthOf(key),
                value,
                0,
                Fields.lengthOf(value),
                record.headers(),
                callback,
                null,
                0);
        return Objects.requireNonNull(future).batchResult();
    }

    /**
     * Accepts a record that waits in the buffer for its topic's metadata. Returns false if that has come meanwhile.
     *
     * @param partitioner the application's choice of partition, to be asked for later; null to use {@code partition}
     */
    public boolean appendUnrouted(
            String name,
            SerializedRecord content,
            int partition,
            @Nullable IntSupplier partitioner,
            long entryNs,
            Callback callback) {
        int unused = checkedSize(Fields.lengthOf(content.key()), Fields.lengthOf(content.value()), content.headers());
        failures.checkNotStopped(name, null);
        Topic topic = metadata.topic(name);
        if (topic.status().refusal() != null) {
            // The engine keeps asking about a refused topic only while somebody wants it.
            mailbox.topicWanted(topic, partition, entryNs);
            ProducerMetadata.checkNotRefused(topic);
        }
        UnroutedRecord record =
                new UnroutedRecord(topic, incomplete, budget, content, partition, partitioner, entryNs, callback);
        MemoryAccount account = topic.unroutedAccount();
        long bytes =
                accumulator.acquire(account, topic, UnroutedRecord.charge(content), entryNs, AppendMode.SEND_ASYNC);
        boolean accepted = false;
        try {
            accepted = sendState.admit(AppendMode.SEND_ASYNC, () -> topic.offer(record, partition));
        } finally {
            budget.release(account, accepted ? 0 : bytes);
        }
        if (accepted) {
            incomplete.add(record);
            if (record.isFirstArrival) {
                mailbox.topicWanted(topic, partition, entryNs);
            }
        }
        return accepted;
    }

    /** The room to reserve for a record, or RecordTooLargeException. */
    private int checkedSize(int keyLength, int valueLength, HeaderBlock headers) {
        long bytes = RecordBatchBuilder.maxRecordSize(keyLength, valueLength, headers);
        if (bytes + RecordBatchBuilder.HEADER_BYTES > largestRecordBytes) {
            throw tooLarge(bytes + RecordBatchBuilder.HEADER_BYTES);
        }
        return (int) bytes;
    }

    private RecordTooLargeException tooLarge(long bytes) {
        String limit = bytes > batching.recordBytes()
                ? "max.request.size (" + batching.recordBytes() + ")"
                : bytes > batching.memoryBytes()
                        ? "buffer.memory (" + batching.memoryBytes() + ")"
                        : "a quarter of waybill.spool.max.bytes (" + largestRecordBytes + ")";
        return Failure.unsent(true)
                .attachTo(new RecordTooLargeException("The record is " + bytes + " bytes when serialized, more than "
                        + limit + ". Send less, or raise that setting."));
    }
}
