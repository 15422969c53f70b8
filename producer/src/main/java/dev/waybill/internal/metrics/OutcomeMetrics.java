package dev.waybill.internal.metrics;

import dev.waybill.delivery.Outcome;
import org.apache.kafka.common.metrics.Metrics;
import org.jspecify.annotations.Nullable;

/** How many records got each verdict. */
final class OutcomeMetrics implements MetricSource {
    private final EventStats written;
    private final EventStats notWritten;
    private final EventStats unknown;

    OutcomeMetrics(SampleWindows windows) {
        written = new EventStats(windows);
        notWritten = new EventStats(windows);
        unknown = new EventStats(windows);
    }

    /** A null outcome is success. */
    EventStats recordsWith(@Nullable Outcome outcome) {
        if (outcome == null) {
            return written;
        }
        return outcome == Outcome.UNKNOWN ? unknown : notWritten;
    }

    @Override
    public void register(Metrics metrics) {
        var group = MetricGroup.producer(metrics);
        group.sum("record-written-total", "Records acknowledged", written);
        group.sum("record-not-written-total", "Failed records not in the log", notWritten);
        group.sum("record-unknown-total", "Failed records that may be in the log", unknown);
    }
}
