package dev.waybill.internal.metrics;

import dev.waybill.internal.model.ProducerListener.Wait;
import org.apache.kafka.common.metrics.Metrics;

/** What the application's threads waited for. Kafka Streams reads the totals by name. */
final class CallerMetrics implements MetricSource {
    final EventStats bufferExhausted;
    private final EventStats[] waits = new EventStats[Wait.values().length];

    CallerMetrics(SampleWindows windows) {
        bufferExhausted = new EventStats(windows);
        for (int i = 0; i < waits.length; i++) {
            waits[i] = new EventStats(windows);
        }
    }

    @SuppressWarnings("EnumOrdinal") // The index never leaves this class, and unlike a map's value cannot be null.
    EventStats nanosIn(Wait wait) {
        return waits[wait.ordinal()];
    }

    @Override
    public void register(Metrics metrics) {
        var group = MetricGroup.producer(metrics);
        group.events("buffer-exhausted", "Records refused for want of room", bufferExhausted);
        group.shareOfTime("bufferpool-wait-ratio", "Share of time spent waiting for room", nanosIn(Wait.BUFFER));
        for (Wait wait : Wait.values()) {
            group.sum(stem(wait) + "-time-ns-total", "Nanoseconds of callers' time in " + stem(wait), nanosIn(wait));
        }
        group.zeroTotal("txn-prepare-time-ns-total", "Always 0, since there is no two-phase commit");
    }

    private static String stem(Wait wait) {
        return switch (wait) {
            case BUFFER -> "bufferpool-wait";
            case METADATA -> "metadata-wait";
            case FLUSH -> "flush";
            case TXN_INIT -> "txn-init";
            case TXN_BEGIN -> "txn-begin";
            case TXN_SEND_OFFSETS -> "txn-send-offsets";
            case TXN_COMMIT -> "txn-commit";
            case TXN_ABORT -> "txn-abort";
        };
    }
}
