package dev.waybill.internal.metrics;

import java.util.Map;
import org.apache.kafka.common.metrics.Metrics;

/** The records of one topic. */
record TopicMetrics(String topic, RecordCounts records) implements MetricSource {
    @Override
    public void register(Metrics metrics) {
        var group = new MetricGroup(metrics, "producer-topic-metrics", Map.of("topic", topic));
        records.register(group);
        group.amounts("byte", "Bytes of batches sent", records.batchBytes);
        group.average("compression-rate", "A batch's compressed size over its plain size", records.compression);
    }
}
