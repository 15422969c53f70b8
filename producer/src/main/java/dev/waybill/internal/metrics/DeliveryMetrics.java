package dev.waybill.internal.metrics;

import org.apache.kafka.common.metrics.Metrics;

/** Batches and produce requests, over all topics. */
final class DeliveryMetrics implements Source {
    final RecordCounts records;
    final Tally largestRecordBytes;
    final Tally queuedMs;
    final Tally splits;
    final Tally recordsPerRequest;
    final Tally throttleMs;

    DeliveryMetrics(Windows windows) {
        records = new RecordCounts(windows);
        largestRecordBytes = new Tally(windows);
        queuedMs = new Tally(windows);
        splits = new Tally(windows);
        recordsPerRequest = new Tally(windows);
        throttleMs = new Tally(windows);
    }

    @Override
    public void register(Metrics metrics) {
        var group = Group.producer(metrics);
        records.register(group);
        group.sizes("batch-size", "Bytes in a batch as sent", records.batchBytes);
        group.average("compression-rate-avg", "A batch's compressed size over its plain size", records.compression);
        group.sizes("record-size", "Bytes in the largest record of a batch", largestRecordBytes);
        group.sizes("record-queue-time", "Milliseconds that a batch waited in the buffer", queuedMs);
        group.events("batch-split", "Batches split after a refusal", splits);
        group.average("records-per-request-avg", "Records in a produce request", recordsPerRequest);
        group.sizes("produce-throttle-time", "Milliseconds of throttling imposed by a broker", throttleMs);
    }
}
