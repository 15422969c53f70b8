package dev.waybill.internal.metrics;

import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * How far back rates, averages and maxima look: the window being filled, and {@code count - 1} full ones before it.
 *
 * @param originNs when the first window began
 */
record SampleWindows(int count, long lengthNs, long originNs) {
    /** Longer than any process lives, and short enough that sums of windows cannot overflow. */
    private static final long LONGEST_SPAN_NS = Long.MAX_VALUE / 4;

    static SampleWindows of(ProducerConfig config, long nowNs) {
        int count = config.getInt(ProducerConfig.METRICS_NUM_SAMPLES_CONFIG);
        long lengthMs = Math.max(1, config.getLong(ProducerConfig.METRICS_SAMPLE_WINDOW_MS_CONFIG));
        return new SampleWindows(
                count, Math.min(TimeUnit.MILLISECONDS.toNanos(lengthMs), LONGEST_SPAN_NS / count), nowNs);
    }
}
