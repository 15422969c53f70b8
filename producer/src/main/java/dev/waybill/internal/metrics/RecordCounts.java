package dev.waybill.internal.metrics;

/** Records on their way out, to one topic or to all. */
final class RecordCounts {
    final EventStats sent;
    final EventStats retried;
    final EventStats failed;
    final EventStats batchBytes;
    final EventStats compression;

    RecordCounts(SampleWindows windows) {
        sent = new EventStats(windows);
        retried = new EventStats(windows);
        failed = new EventStats(windows);
        batchBytes = new EventStats(windows);
        compression = new EventStats(windows);
    }

    void batchSent(int records, int plainBytes, int wireBytes, long nowNs) {
        sent.add(records, nowNs);
        batchBytes.add(wireBytes, nowNs);
        compression.add((double) wireBytes / Math.max(1, plainBytes), nowNs);
    }

    /** Registers the metrics that have the same name for a topic as for the whole producer. */
    void register(MetricGroup group) {
        group.amounts("record-send", "Records sent", sent);
        group.amounts("record-retry", "Records sent again", retried);
        group.amounts("record-error", "Records that failed", failed);
    }
}
