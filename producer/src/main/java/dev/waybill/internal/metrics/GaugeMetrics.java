package dev.waybill.internal.metrics;

import org.apache.kafka.common.metrics.Metrics;

/** The state of the buffer, and the count of each outcome. */
record GaugeMetrics(Gauges gauges) implements Source {
    @Override
    public void register(Metrics metrics) {
        var group = Group.producer(metrics);
        group.number("buffer-total-bytes", "The size of the buffer", () -> (double) gauges.bufferTotalBytes());
        group.number("buffer-available-bytes", "Bytes of buffer free", () -> (double) gauges.bufferAvailableBytes());
        group.number("waiting-threads", "Callers blocked until the buffer has room", gauges::waitingThreads);
        group.number("record-written-total", "Records acknowledged", () -> (double) gauges.written());
        group.number("record-not-written-total", "Failed records not in the log", () -> (double) gauges.notWritten());
        group.number("record-unknown-total", "Failed records that may be in the log", () -> (double) gauges.unknown());
    }
}
