package dev.waybill.internal.metrics;

import org.apache.kafka.common.metrics.Metrics;

/** The state of the buffer, and what holds it up. */
record GaugeMetrics(Gauges gauges) implements MetricSource {
    @Override
    public void register(Metrics metrics) {
        var group = MetricGroup.producer(metrics);
        group.number("buffer-total-bytes", "The size of the buffer", () -> (double) gauges.bufferTotalBytes());
        group.number("buffer-available-bytes", "Bytes of buffer free", () -> (double) gauges.bufferAvailableBytes());
        group.number("waiting-threads", "Callers blocked until the buffer has room", gauges::waitingThreads);
        group.number("buffered-records", "Records without a verdict", () ->
                (double) gauges.health().bufferedRecords());
        group.number(
                "stall-count",
                "Partitions and topics that make no progress",
                () -> gauges.health().stalls().size());
        group.number("stall-age", "Seconds since the longest stall began, or 0", this::longestStallSeconds);
    }

    private double longestStallSeconds() {
        return gauges.health().stalls().stream()
                .mapToDouble(stall -> (double) stall.waited().toMillis() / 1000)
                .max()
                .orElse(0);
    }
}
