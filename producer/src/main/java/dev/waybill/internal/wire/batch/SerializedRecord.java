package dev.waybill.internal.wire.batch;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** A serialized record outside any batch. Only slow paths make these: waiting for metadata, splitting and failing. */
@SuppressWarnings("ArrayRecordComponent") // The arrays are the record's own copies, and nothing compares these.
public record SerializedRecord(long timestampMs, byte @Nullable [] key, byte @Nullable [] value, HeaderBlock headers) {

    /** The most that this record can add to a batch. */
    public int maxSize() {
        return Math.toIntExact(RecordBatchBuilder.maxRecordSize(Fields.lengthOf(key), Fields.lengthOf(value), headers));
    }

    /** A negative partition stands for none. */
    public ProducerRecord<byte[], byte[]> toProducerRecord(String topic, int partition) {
        return new ProducerRecord<>(topic, partition < 0 ? null : partition, timestampMs, key, value, headers.toList());
    }
}
