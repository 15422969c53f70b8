package dev.waybill.internal.caller;

import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.buffer.AppendMode;
import dev.waybill.internal.buffer.CustomPartitioner;
import dev.waybill.internal.buffer.FailurePolicy;
import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.RecordAppender;
import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.completion.CallbackExecutor;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.wire.batch.Fields;
import dev.waybill.internal.wire.batch.HeaderBlock;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.ApiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The entrance for byte ranges. It holds the next record in its own fields, and drops it whenever a call throws. */
final class ByteRangeWriter implements TopicWriter {
    private static final Logger LOG = LoggerFactory.getLogger(ByteRangeWriter.class);
    private static final long NOW = -1;

    private final Clock clock;
    private final RecordAppender appender;
    private final FailurePolicy failures;
    private final String topic;
    private final @Nullable CustomPartitioner partitioner;
    private final HeaderBlock headers = new HeaderBlock();
    private Listener listener = new LoggingListener();

    private byte @Nullable [] key;
    private int keyOffset;
    private int keyLength = -1;
    private long timestampMs = NOW;
    private int partition = Routing.ANY_PARTITION;

    ByteRangeWriter(SharedState shared, String topic, @Nullable CustomPartitioner partitioner) {
        this.clock = shared.clock;
        this.appender = shared.appender;
        this.failures = shared.failures;
        this.topic = topic;
        this.partitioner = partitioner;
    }

    @Override
    public TopicWriter listener(Listener listener) {
        this.listener = Objects.requireNonNull(listener, "listener");
        return this;
    }

    @Override
    public TopicWriter key(byte @Nullable [] bytes, int offset, int length) {
        keyLength = checked(bytes, offset, length);
        keyOffset = offset;
        // A caller reuses one array, and storing a reference costs the collector more than comparing it.
        if (key != bytes) {
            key = bytes;
        }
        return this;
    }

    @Override
    public TopicWriter header(
            byte[] name, int nameOffset, int nameLength, byte @Nullable [] value, int valueOffset, int valueLength) {
        if (checked(name, nameOffset, nameLength) < 0) {
            throw dropRecord(new NullPointerException("A header's name cannot be null"));
        }
        headers.add(name, nameOffset, nameLength, value, valueOffset, checked(value, valueOffset, valueLength));
        return this;
    }

    @Override
    public TopicWriter timestamp(long epochMs) {
        if (epochMs < 0) {
            throw dropRecord(new IllegalArgumentException("A timestamp cannot be negative: " + epochMs));
        }
        timestampMs = epochMs;
        return this;
    }

    @Override
    public TopicWriter partition(int partition) {
        if (partition < 0) {
            throw dropRecord(new IllegalArgumentException("A partition cannot be negative: " + partition));
        }
        this.partition = partition;
        return this;
    }

    @Override
    public void write(long id, byte @Nullable [] value, int offset, int length) {
        long entryNs = clock.nanos();
        try {
            int valueLength = checked(value, offset, length);
            appender.checkOpen();
            append(id, value, offset, valueLength, entryNs);
        } catch (ApiException refused) {
            ProducerRecord<byte[], byte[]> record = copyOfRecord(value, offset, length);
            // The listener may use this writer, and must find it ready for a new record.
            clear();
            failures.refuse(topic, refused);
            CallbackExecutor.call(listener, id, record, refused);
        } finally {
            clear();
        }
    }

    private void append(long id, byte @Nullable [] value, int valueOffset, int valueLength, long entryNs) {
        byte[] keyBytes = keyLength < 0 ? null : key;
        PartitionBuffer target = null;
        try {
            Routing routing = routing(entryNs);
            if (partitioner != null && partition == Routing.ANY_PARTITION && routing.partitionCount() > 0) {
                byte[] keyCopy = Fields.copy(keyBytes, keyOffset, keyLength);
                byte[] valueCopy = Fields.copy(value, valueOffset, valueLength);
                partition = partitioner.partition(topic, keyCopy, keyCopy, valueCopy, valueCopy);
                routing = routing(entryNs);
            }
            target = routing.partitionBuffer(partition, keyBytes, keyOffset, keyLength, entryNs);
            long timeMs = timestampMs == NOW ? clock.epochMsSince(entryNs) : timestampMs;
            var unused = appender.append(
                    AppendMode.WRITER,
                    target,
                    partition,
                    entryNs,
                    timeMs,
                    keyBytes,
                    keyOffset,
                    keyLength,
                    value,
                    valueOffset,
                    valueLength,
                    headers,
                    null,
                    listener,
                    id);
        } catch (Throwable thrown) { // Scala and Kotlin partitioners throw checked exceptions too.
            failures.recordFailed(AppendMode.WRITER, topic, target, thrown);
            throw thrown;
        }
    }

    private Routing routing(long entryNs) {
        return Objects.requireNonNull(appender.routing(AppendMode.WRITER, topic, partition, entryNs));
    }

    private RuntimeException dropRecord(RuntimeException cause) {
        clear();
        return cause;
    }

    private void clear() {
        keyLength = -1;
        timestampMs = NOW;
        partition = Routing.ANY_PARTITION;
        headers.clear();
    }

    private ProducerRecord<byte[], byte[]> copyOfRecord(byte @Nullable [] value, int offset, int length) {
        return new ProducerRecord<>(
                topic,
                partition == Routing.ANY_PARTITION ? null : partition,
                timestampMs == NOW ? null : timestampMs,
                keyLength < 0 ? null : Fields.copy(key, keyOffset, keyLength),
                Fields.copy(value, offset, length),
                headers.toList());
    }

    /** The range's length, or -1 for a null array. A bad range must be found before a batch is locked. */
    private int checked(byte @Nullable [] bytes, int offset, int length) {
        if (bytes == null) {
            return -1;
        }
        try {
            Objects.checkFromIndexSize(offset, length, bytes.length);
        } catch (IndexOutOfBoundsException outside) {
            throw dropRecord(outside);
        }
        return length;
    }

    /** Logs each cause once for a run of records that share it. */
    private static final class LoggingListener implements Listener {
        private volatile @Nullable Exception last;

        @Override
        public void onWritten(int partition, int count) {}

        @Override
        public void onFailed(long id, ProducerRecord<byte[], byte[]> record, Exception error) {
            if (error != last) {
                last = error;
                LOG.error("Record {} for topic {} failed, perhaps with others after it.", id, record.topic(), error);
            }
        }
    }
}
