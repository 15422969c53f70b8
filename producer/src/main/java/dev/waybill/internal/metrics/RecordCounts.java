package dev.waybill.internal.metrics;

/** Records on their way out, to one topic or to all. */
final class RecordCounts {
    final Tally sent;
    final Tally retried;
    final Tally failed;
    final Tally batchBytes;
    final Tally compression;

    RecordCounts(Windows windows) {
        sent = new Tally(windows);
        retried = new Tally(windows);
        failed = new Tally(windows);
        batchBytes = new Tally(windows);
        compression = new Tally(windows);
    }

    void batchSent(int records, int plainBytes, int wireBytes, long nowNs) {
        sent.add(records, nowNs);
        batchBytes.add(wireBytes, nowNs);
        compression.add((double) wireBytes / Math.max(1, plainBytes), nowNs);
    }

    /** Registers the metrics that have the same name for a topic as for the whole producer. */
    void register(Group group) {
        group.amounts("record-send", "Records sent", sent);
        group.amounts("record-retry", "Records sent again", retried);
        group.amounts("record-error", "Records that failed", failed);
    }
}
