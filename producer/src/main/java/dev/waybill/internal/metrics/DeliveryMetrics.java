package dev.waybill.internal.metrics;

import org.apache.kafka.common.metrics.Metrics;

/** Batches and produce requests, over all topics. */
final class DeliveryMetrics implements MetricSource {
    final RecordCounts records;
    final EventStats largestRecordBytes;
    final EventStats queuedMs;
    final EventStats splits;
    final EventStats recordsPerRequest;
    final EventStats throttleMs;

    DeliveryMetrics(SampleWindows windows) {
        records = new RecordCounts(windows);
        largestRecordBytes = new EventStats(windows);
        queuedMs = new EventStats(windows);
        splits = new EventStats(windows);
        recordsPerRequest = new EventStats(windows);
        throttleMs = new EventStats(windows);
    }

    @Override
    public void register(Metrics metrics) {
        var group = MetricGroup.producer(metrics);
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
