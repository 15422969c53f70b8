package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.Sensor;
import org.junit.jupiter.api.Test;

class MetricsContractTest extends Contract {
    private static final MBeanServer JMX = ManagementFactory.getPlatformMBeanServer();

    @Test
    void countsAgreeWithWhatWasSent() {
        var producer = producer("linger.ms", LONG_LINGER_MS, "batch.size", 100_000, "compression.type", "gzip");

        IntStream.range(0, 50).forEach(i -> producer.send(record("x".repeat(1000))));
        assertThat(metric(producer, "buffer-available-bytes")).isLessThan(metric(producer, "buffer-total-bytes"));
        producer.flush();
        producer.send(record("x".repeat(2_000_000)));

        eventually().untilAsserted(() -> {
            assertThat(metric(producer, "record-send-total")).isEqualTo(50);
            assertThat(metric(producer, "producer-topic-metrics", "record-send-total"))
                    .isEqualTo(50);
            assertThat(metric(producer, "record-error-total")).isOne();
            assertThat(metric(producer, "record-retry-total")).isZero();
            assertThat(metric(producer, "records-per-request-avg")).isEqualTo(50);
            assertThat(metric(producer, "record-size-max")).isBetween(1000.0, 1100.0);
            assertThat(metric(producer, "compression-rate-avg")).isBetween(0.001, 0.1);
            assertThat(metric(producer, "batch-size-max")).isBetween(100.0, 5000.0);
            assertThat(metric(producer, "requests-in-flight")).isZero();
            assertThat(metric(producer, "buffer-total-bytes")).isEqualTo(32 << 20);
            assertThat(metric(producer, "buffer-available-bytes")).isEqualTo(32 << 20);
        });
    }

    @Test
    void theMetricsThatDashboardsWatchMove() throws Exception {
        var producer = producer();
        producer.send(record("a")).get();
        producer.flush();

        String moving = "record-send-rate request-rate request-size-avg response-total incoming-byte-total"
                + " outgoing-byte-total network-io-total connection-count connection-creation-total select-total"
                + " io-time-ns-total io-wait-time-ns-total io-ratio io-wait-ratio flush-time-ns-total"
                + " metadata-wait-time-ns-total metadata-age";
        eventually().untilAsserted(() -> {
            assertThat(moving.split(" ", -1)).allMatch(name -> metric(producer, name) > 0);
            assertThat(metric(producer, "request-latency-avg")).isNotNaN();
            assertThat(metric(producer, "record-queue-time-avg")).isNotNaN();
            assertThat(metric(producer, "producer-node-metrics", "outgoing-byte-total"))
                    .isEqualTo(metric(producer, "outgoing-byte-total"));
        });
    }

    @Test
    void aStalledProducerShowsItsRequestsAndWaitingThreads() throws Exception {
        var producer = producer("buffer.memory", 100_000);
        var large = record("x".repeat(60_000));
        var second = new Thread(() -> producer.send(large));
        try (Fault held = requests(Api.PRODUCE).holdReply()) {
            producer.send(large);
            held.awaitHit();
            second.start();

            eventually().until(() -> metric(producer, "waiting-threads") == 1);
            assertThat(metric(producer, "requests-in-flight")).isPositive();
        }
        second.join();
        assertThat(metric(producer, "waiting-threads")).isZero();
    }

    @Test
    void mbeansComeAndGoWithTheProducer() throws Exception {
        var producer = producer();
        producer.send(record("a")).get();
        String own = ",client-id=" + clientId;

        eventually().ignoreExceptions().untilAsserted(() -> {
            assertThat(attribute("producer-metrics" + own, "record-send-total")).isEqualTo(1.0);
            assertThat(attribute("producer-topic-metrics" + own + ",topic=" + topic(), "record-send-total"))
                    .isEqualTo(1.0);
            assertThat(attribute("producer-node-metrics" + own + ",node-id=node-1", "request-total"))
                    .isNotEqualTo(0.0);
            assertThat(attribute("app-info" + own, "start-time-ms")).isInstanceOf(Long.class);
        });
        producer.close();

        assertThat(JMX.queryNames(new ObjectName("kafka.producer:*" + own), null))
                .isEmpty();
    }

    @Test
    void namedReportersReplaceJmx() throws Exception {
        var producer = producer("metric.reporters", Spies.Reporter.class.getName(), "metrics.context.team", "shop");
        producer.send(record("a")).get();

        eventually()
                .untilAsserted(() -> assertThat(eventLog.entries())
                        .contains(
                                "Reporter has context {_namespace=kafka.producer, team=shop}",
                                "Reporter sees producer-metrics:buffer-total-bytes",
                                "Reporter sees producer-topic-metrics:byte-rate",
                                "Reporter sees producer-node-metrics:request-latency-max"));
        assertThat(JMX.queryNames(new ObjectName("kafka.producer:*,client-id=" + clientId), null))
                .isEmpty();
    }

    @Test
    void theSamplingKeysReachReporters() {
        var producer =
                producer("metrics.num.samples", 5, "metrics.sample.window.ms", 700, "metrics.recording.level", "DEBUG");

        assertThat(producer.metrics().values()).isNotEmpty().allSatisfy(metric -> {
            var config = ((KafkaMetric) metric).config();
            assertThat(config.samples()).isEqualTo(5);
            assertThat(config.timeWindowMs()).isEqualTo(700);
            assertThat(config.recordLevel()).isEqualTo(Sensor.RecordingLevel.DEBUG);
        });
    }

    private static Object attribute(String type, String name) throws Exception {
        return JMX.getAttribute(new ObjectName("kafka.producer:type=" + type), name);
    }
}
