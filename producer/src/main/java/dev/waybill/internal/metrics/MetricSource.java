package dev.waybill.internal.metrics;

import org.apache.kafka.common.metrics.Metrics;

/** Counters that work from birth, and get their public names only when somebody may read them. */
interface MetricSource {
    /** Called once at most, and never on the network thread: registering a metric runs the reporters. */
    void register(Metrics metrics);
}
