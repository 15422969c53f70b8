package dev.waybill.acceptance.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.Clusters;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.TelemetryReceiver;
import dev.waybill.acceptance.support.TelemetryReceiver.Push;
import dev.waybill.sandbox.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.shaded.io.opentelemetry.proto.metrics.v1.Metric;
import org.apache.kafka.shaded.io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import org.apache.kafka.shaded.io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Client telemetry, as a broker's plug-in receives it. A change to any subscription renews all, so these take turns. */
@Execution(ExecutionMode.SAME_THREAD)
class TelemetryTest extends OnKafka {
    private static final String SENT = "org.apache.kafka.producer.record.send.total";

    TelemetryTest() {
        super(Clusters.singleWithTransactionsV1());
    }

    @BeforeEach
    void createTopic() {
        createTopic(1);
    }

    @Test
    void pushesWhatKafkaProducerPushes() throws IOException {
        subscribe("*");
        String[] settings = {"client.rack=west", "transactional.id=" + name};
        List<String> kafkas = shapes(
                closeLater(new KafkaProducer<>(settings(settings), new StringSerializer(), new StringSerializer())));
        List<String> waybills = shapes(producer(settings));

        assertThat(kafkas).hasSizeGreaterThan(90).allMatch(shape -> shape.contains("west"));
        assertThat(waybills).containsAll(kafkas);
    }

    @Test
    void deltasAddUpToWhatWasSentWithTheTerminatingPush() throws IOException {
        subscribe(SENT);
        var producer = connectedProducer();
        Uuid id = producer.clientInstanceId(PATIENCE);
        await().until(() -> pushes(id).size() >= 2);

        numbered(10, 1).forEach(value -> producer.send(record(value)));
        producer.close();

        List<Push> pushes = pushes(id);
        assertThat(pushes).filteredOn(Push::terminating).singleElement().isSameAs(pushes.get(pushes.size() - 1));
        assertThat(metrics(pushes)).allMatch(metric -> metric.getName().equals(SENT));
        List<NumberDataPoint> points = metrics(pushes).map(TelemetryTest::point).toList();
        assertThat(points.stream().mapToDouble(NumberDataPoint::getAsDouble).sum())
                .isEqualTo(11);
        assertThat(points.get(1).getStartTimeUnixNano()).isEqualTo(points.get(0).getTimeUnixNano());
    }

    @Test
    void followsASubscriptionThatChangesAndAConnectionThatBreaks() throws IOException {
        subscribe(SENT);
        var producer = producer();
        Uuid id = producer.clientInstanceId(PATIENCE);
        await().until(() -> !pushes(id).isEmpty());

        subscribe("org.apache.kafka.producer.metadata.age");
        await().until(() ->
                metrics(pushes(id)).anyMatch(metric -> metric.getName().endsWith("metadata.age")));
        try (Fault lost = kafka.proxy().client(name).once().dropRequest()) {
            lost.awaitHit();
        }
        int before = pushes(id).size();

        await().until(() -> pushes(id).size() > before);
        assertThat(producer.clientInstanceId(Duration.ZERO)).isEqualTo(id);
    }

    @Test
    void theApplicationsMetricsArePushedUntilUnregisteredAndOneThatThrowsIsLeftOut() throws IOException {
        subscribe("org.apache.kafka.shop.");
        Set<String> readers = ConcurrentHashMap.newKeySet();
        KafkaMetric open = gauge("open-orders", (config, now) -> {
            readers.add(Thread.currentThread().getName());
            return -7L;
        });
        var producer = producer();
        producer.registerMetricForSubscription(open);
        producer.registerMetricForSubscription(gauge("kept", (config, now) -> 1L));
        producer.registerMetricForSubscription(gauge("broken", (config, now) -> {
            throw new IllegalStateException("no database");
        }));
        producer.registerMetricForSubscription(gauge("unfinished", (config, now) -> {
            throw new AssertionError("not implemented");
        }));
        Uuid id = producer.clientInstanceId(PATIENCE);
        await().until(() -> !pushes(id).isEmpty());
        producer.unregisterMetricFromSubscription(open);
        producer.close();

        List<Push> pushes = pushes(id);
        assertThat(metrics(pushes.subList(0, 1))
                        .map(metric -> metric.getName() + " " + point(metric).getAsInt()))
                .containsExactlyInAnyOrder("org.apache.kafka.shop.open.orders -7", "org.apache.kafka.shop.kept 1");
        assertThat(metrics(pushes.subList(pushes.size() - 1, pushes.size()))).hasSize(1);
        assertThat(readers).containsExactly("waybill-telemetry-" + name);
    }

    @Test
    void aMetricThatNeverReturnsHoldsUpNeitherRecordsNorClose() {
        subscribe("org.apache.kafka.shop.");
        var entered = new CompletableFuture<Boolean>();
        var released = new CompletableFuture<Long>();
        closeLater(() -> released.complete(0L));
        var producer = connectedProducer();
        producer.registerMetricForSubscription(gauge("stuck", (config, now) -> {
            entered.complete(true);
            return released.join();
        }));
        resultOf(entered);

        producer.send(record("second"));
        producer.close();

        assertThat(stored()).containsExactly("first", "second");
    }

    @Test
    void aClusterWithoutAReceiverGivesNoInstanceId() {
        Map<String, Object> config =
                Map.of("bootstrap.servers", Clusters.single().bootstrapServers());
        try (var producer = new WaybillProducer<>(config, new StringSerializer(), new StringSerializer())) {
            assertThat(producer.clientInstanceId(Duration.ofDays(1))).isNull();
            assertThatIllegalArgumentException().isThrownBy(() -> producer.clientInstanceId(Duration.ofMillis(-1)));
        }
    }

    /** Returns when the broker knows of it. */
    private void subscribe(String metrics) {
        var resource = new ConfigResource(ConfigResource.Type.CLIENT_METRICS, name);
        List<AlterConfigOp> settings =
                Map.of("metrics", metrics, "interval.ms", "200", "match", "client_id=" + name).entrySet().stream()
                        .map(entry -> new AlterConfigOp(
                                new ConfigEntry(entry.getKey(), entry.getValue()), AlterConfigOp.OpType.SET))
                        .toList();
        resultOf(kafka.admin()
                .incrementalAlterConfigs(Map.of(resource, settings))
                .all());
        await().ignoreExceptions()
                .until(() -> metrics.equals(resultOf(
                                kafka.admin().describeConfigs(List.of(resource)).all())
                        .get(resource)
                        .get("metrics")
                        .value()));
    }

    /** Everything in a push but its values and times, after one transaction. */
    private List<String> shapes(Producer<String, String> producer) throws IOException {
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(record("a"));
        producer.commitTransaction();
        Uuid id = producer.clientInstanceId(PATIENCE);
        int before = pushes(id).size();
        await().until(() -> pushes(id).size() > before + 1);
        producer.close();
        return pushes(id).get(before + 1).data().getResourceMetricsList().stream()
                .map(TelemetryTest::shape)
                // Which bootstrap and coordinator connections a client makes is its own business.
                .filter(shape -> !shape.contains("node_id") || shape.contains("node_id=node-1"))
                .toList();
    }

    private static String shape(ResourceMetrics entry) {
        Metric metric = entry.getScopeMetrics(0).getMetrics(0);
        NumberDataPoint point = point(metric);
        List<String> attributes = Stream.concat(
                        entry.getResource().getAttributesList().stream(), point.getAttributesList().stream())
                .map(attribute ->
                        attribute.getKey() + "=" + attribute.getValue().getStringValue())
                .sorted()
                .toList();
        return List.of(
                        metric.getName(),
                        metric.getDataCase(),
                        metric.getSum().getAggregationTemporality(),
                        metric.getSum().getIsMonotonic(),
                        point.getValueCase(),
                        point.getStartTimeUnixNano() > 0,
                        Math.abs(point.getTimeUnixNano() / 1_000_000 - System.currentTimeMillis()) < 600_000,
                        attributes)
                .toString();
    }

    private KafkaMetric gauge(String metric, Gauge<Long> value) {
        Metrics registry = closeLater(new Metrics());
        MetricName metricName = registry.metricName(metric, "shop-metrics");
        registry.addMetric(metricName, value);
        return registry.metric(metricName);
    }

    private List<Push> pushes(Uuid id) throws IOException {
        return TelemetryReceiver.pushes(kafka, id);
    }

    private static Stream<Metric> metrics(List<Push> pushes) {
        return pushes.stream()
                .flatMap(push -> push.data().getResourceMetricsList().stream())
                .map(entry -> entry.getScopeMetrics(0).getMetrics(0));
    }

    private static NumberDataPoint point(Metric metric) {
        return metric.hasSum()
                ? metric.getSum().getDataPoints(0)
                : metric.getGauge().getDataPoints(0);
    }
}
