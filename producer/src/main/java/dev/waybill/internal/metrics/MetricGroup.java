package dev.waybill.internal.metrics;

import java.util.Map;
import java.util.function.DoubleSupplier;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.Measurable;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.stats.CumulativeSum;

/** Registers metrics that share a group and tags, with the suffixes that Kafka gives each statistic. */
final class MetricGroup {
    private final Metrics metrics;
    private final String group;
    private final Map<String, String> tags;

    MetricGroup(Metrics metrics, String group, Map<String, String> tags) {
        this.metrics = metrics;
        this.group = group;
        this.tags = tags;
    }

    /** The group that describes the producer as a whole. */
    static MetricGroup producer(Metrics metrics) {
        return new MetricGroup(metrics, "producer-metrics", Map.of());
    }

    /** How many events there were: {@code -rate} and {@code -total}. */
    void events(String stem, String what, EventStats stats) {
        measure(stem + "-rate", what + " per second", (config, now) -> stats.countPerSecond(System.nanoTime()));
        measure(stem + "-total", what + " in all", stats.totalCount());
    }

    /** What the events add up to: {@code -rate} and {@code -total}. */
    void amounts(String stem, String what, EventStats stats) {
        measure(stem + "-rate", what + " per second", (config, now) -> stats.sumPerSecond(System.nanoTime()));
        sum(stem + "-total", what, stats);
    }

    /** How large recent events were: {@code -avg} and {@code -max}. */
    void sizes(String stem, String what, EventStats stats) {
        average(stem + "-avg", what, stats);
        measure(stem + "-max", what + ", at most", (config, now) -> stats.maximum(System.nanoTime()));
    }

    void sum(String name, String what, EventStats stats) {
        measure(name, what + " in all", stats.totalSum());
    }

    /** A counter that stays at 0. */
    void zeroTotal(String name, String what) {
        measure(name, what, new CumulativeSum());
    }

    void average(String name, String what, EventStats stats) {
        measure(name, what + ", on average", (config, now) -> stats.average(System.nanoTime()));
    }

    void shareOfTime(String name, String what, EventStats nanos) {
        measure(name, what, (config, now) -> nanos.sumPerNanosecond(System.nanoTime()));
    }

    void number(String name, String what, DoubleSupplier source) {
        measure(name, what, (config, now) -> source.getAsDouble());
    }

    void constant(String name, String what, Object value) {
        Gauge<Object> gauge = (config, now) -> value;
        metrics.addMetric(name(name, what), gauge);
    }

    private void measure(String name, String what, Measurable measurable) {
        metrics.addMetric(name(name, what), measurable);
    }

    private MetricName name(String name, String what) {
        return metrics.metricName(name, group, what, tags);
    }
}
