package dev.waybill.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.waybill.internal.plugin.Configs;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.ObjectName;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class ProducerMetricsTest {
    @Test
    void eventsBeforeTheFirstReadAreCounted() {
        try (var metrics = metrics(Map.of("metric.reporters", ""))) {
            metrics.batchSent("orders", 10, 1000, 250, 120, 4_000_000);
            metrics.batchSent("orders", 30, 1000, 750, 80, 2_000_000);
            metrics.recordsFailed("orders", 3);
            metrics.recordsFailed("mistyped", 2);

            assertThat(values(metrics, "producer-metrics"))
                    .containsEntry("record-send-total", 40.0)
                    .containsEntry("record-error-total", 5.0)
                    .containsEntry("batch-size-max", 750.0)
                    .containsEntry("record-size-max", 120.0)
                    .containsEntry("record-queue-time-avg", 3.0)
                    .containsEntry("compression-rate-avg", 0.5);
            assertThat(values(metrics, "producer-topic-metrics"))
                    .containsEntry("byte-total", 1000.0)
                    .containsEntry("record-error-total", 3.0);
            assertThat(metrics.all().keySet()).noneMatch(name -> name.tags().containsValue("mistyped"));
        }
    }

    @Test
    void reportersHearOfNewTopicsAndNodesOnAnotherThread() {
        try (var metrics = metrics(Map.of("metric.reporters", Witness.class.getName()))) {
            var witness = (Witness) metrics.reporters().get(0);
            metrics.batchSent("orders", 1, 100, 100, 100, 0);
            metrics.requestWritten(7, 100);

            await().until(() -> witness.threads.keySet().containsAll(List.of("orders", "node-7")));
            assertThat(witness.threads.get("orders")).isNotSameAs(Thread.currentThread());
            assertThat(witness.threads.get("node-7")).isNotSameAs(Thread.currentThread());
        }
    }

    @Test
    void nothingAfterCloseBringsAnMBeanBack() throws Exception {
        var metrics = metrics(Map.of());
        var plugins = metrics.kafkaRegistry().metricName("late", "plugins");
        assertThat(mbeans()).isPositive();

        metrics.close();
        metrics.batchSent("orders", 1, 100, 100, 100, 0);
        metrics.kafkaRegistry().addMetric(plugins, (config, now) -> 1);

        assertThat(values(metrics, "producer-topic-metrics")).containsEntry("record-send-total", 1.0);
        assertThat(mbeans()).isZero();
    }

    @Test
    void aReporterThatFailsToStartLeavesNoMBeanBehind() throws Exception {
        var reporters = List.of(JmxReporter.class.getName(), Broken.class.getName());

        assertThatIllegalStateException().isThrownBy(() -> metrics(Map.of("metric.reporters", reporters)));
        assertThat(mbeans()).isZero();
    }

    @Test
    void theSampleWindowDecidesWhenAMaximumIsForgotten() {
        try (var brief = metrics(Map.of("metric.reporters", "", "metrics.sample.window.ms", 1));
                var lasting = metrics(Map.of("metric.reporters", "", "metrics.sample.window.ms", Long.MAX_VALUE))) {
            lasting.requestWritten(1, 100);
            brief.requestWritten(1, 100);

            await().untilAsserted(() ->
                    assertThat(values(brief, "producer-metrics")).containsEntry("request-size-max", Double.NaN));
            assertThat(values(lasting, "producer-metrics")).containsEntry("request-size-max", 100.0);
        }
    }

    private static ProducerMetrics metrics(Map<String, Object> settings) {
        var all = new HashMap<>(settings);
        all.put("bootstrap.servers", "127.0.0.1:9092");
        return new ProducerMetrics(Configs.parse(all, new StringSerializer(), new StringSerializer()), "metrics-test");
    }

    private static Map<String, Object> values(ProducerMetrics metrics, String group) {
        var values = new HashMap<String, Object>();
        metrics.all().forEach((name, metric) -> {
            if (name.group().equals(group)) {
                values.put(name.name(), metric.metricValue());
            }
        });
        return values;
    }

    private static int mbeans() throws Exception {
        return ManagementFactory.getPlatformMBeanServer()
                .queryNames(new ObjectName("kafka.producer:client-id=metrics-test,*"), null)
                .size();
    }

    /** Notes which thread first showed it each tag value. */
    public static class Witness implements MetricsReporter {
        final Map<String, Thread> threads = new ConcurrentHashMap<>();

        @Override
        public void metricChange(KafkaMetric metric) {
            metric.metricName().tags().values().forEach(tag -> threads.putIfAbsent(tag, Thread.currentThread()));
        }

        @Override
        public void init(List<KafkaMetric> metrics) {}

        @Override
        public void metricRemoval(KafkaMetric metric) {}

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }

    public static final class Broken extends Witness {
        @Override
        public void init(List<KafkaMetric> metrics) {
            throw new IllegalStateException("no collector");
        }
    }
}
