package dev.waybill.internal.metrics;

import java.util.Map;
import org.apache.kafka.common.metrics.Metrics;

/** The traffic with one broker or bootstrap address. */
record NodeMetrics(int nodeId, Traffic traffic) implements Source {
    @Override
    public void register(Metrics metrics) {
        traffic.register(new Group(metrics, "producer-node-metrics", Map.of("node-id", "node-" + nodeId)));
    }
}
