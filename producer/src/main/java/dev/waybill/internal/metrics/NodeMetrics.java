package dev.waybill.internal.metrics;

import java.util.Map;
import org.apache.kafka.common.metrics.Metrics;

/** The traffic with one broker or bootstrap address. */
record NodeMetrics(int nodeId, RequestStats requests) implements MetricSource {
    @Override
    public void register(Metrics metrics) {
        requests.register(new MetricGroup(metrics, "producer-node-metrics", Map.of("node-id", "node-" + nodeId)));
    }
}
