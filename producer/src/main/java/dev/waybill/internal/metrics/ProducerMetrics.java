package dev.waybill.internal.metrics;

import dev.waybill.delivery.Outcome;
import dev.waybill.delivery.SpoolStatus;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.ProducerListener.Wait;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.jspecify.annotations.Nullable;

/** Turns the producer's activity into KafkaProducer's metrics. No event blocks or runs a reporter. Thread-safe. */
public final class ProducerMetrics implements ProducerListener, AutoCloseable {
    private static final double NANOS_PER_MILLI = 1e6;

    private final SampleWindows windows;
    private final LazyRegistry registry;
    private final DeliveryMetrics delivery;
    private final NetworkMetrics network;
    private final CallerMetrics callers;
    private final OutcomeMetrics outcomes;
    private final AppInfo appInfo = new AppInfo(System.currentTimeMillis());
    private final Map<String, RecordCounts> topics = new ConcurrentHashMap<>();
    private final Map<Integer, RequestStats> nodes = new ConcurrentHashMap<>();
    private final SpoolMetrics spool;
    private final Map<String, SpoolMetrics> spooledTopics = new ConcurrentHashMap<>();
    private volatile @Nullable Gauges watched;

    /** Builds and starts the reporters that {@code metric.reporters} names, and closes them again if one fails. */
    public ProducerMetrics(ProducerConfig config, String clientId) {
        windows = SampleWindows.of(config, System.nanoTime());
        delivery = new DeliveryMetrics(windows);
        network = new NetworkMetrics(windows);
        callers = new CallerMetrics(windows);
        outcomes = new OutcomeMetrics(windows);
        spool = new SpoolMetrics(() -> spoolStatus(null), null, windows);
        registry = new LazyRegistry(config, clientId);
        for (MetricSource source : List.of(delivery, network, callers, outcomes, appInfo)) {
            registry.add(source);
        }
        try {
            registry.report();
        } catch (RuntimeException | Error e) {
            registry.close();
            throw e;
        }
        if (registry.reportsToJmx()) {
            appInfo.registerMBean(clientId);
        }
    }

    /** Adds the metrics that are read from the producer's own state. Call it once. */
    public void watch(Gauges gauges) {
        watched = gauges;
        registry.add(new GaugeMetrics(gauges));
        if (gauges.spool(null).isPresent()) {
            registry.add(spool);
        }
        registry.report();
    }

    /** A live, read-only view of every metric. */
    public Map<MetricName, ? extends Metric> all() {
        return Collections.unmodifiableMap(kafkaRegistry().metrics());
    }

    /** Where plug-ins add metrics of their own. */
    public Metrics kafkaRegistry() {
        return registry.upToDate();
    }

    public List<MetricsReporter> reporters() {
        return registry.reporters();
    }

    /** Closes the reporters, which removes the MBeans. Values stay readable. */
    @Override
    public void close() {
        appInfo.unregisterMBean();
        registry.close();
    }

    @Override
    public void batchSent(
            String topic, int records, int plainBytes, int wireBytes, int largestRecordBytes, long queuedNs) {
        long now = System.nanoTime();
        topic(topic).batchSent(records, plainBytes, wireBytes, now);
        delivery.records.batchSent(records, plainBytes, wireBytes, now);
        delivery.largestRecordBytes.add(largestRecordBytes, now);
        delivery.queuedMs.add(millis(queuedNs), now);
    }

    @Override
    public void batchRetried(String topic, int records) {
        long now = System.nanoTime();
        topic(topic).retried.add(records, now);
        delivery.records.retried.add(records, now);
    }

    @Override
    public void batchSplit() {
        happened(delivery.splits);
    }

    @Override
    public void recordsDecided(int records, @Nullable Outcome outcome) {
        outcomes.recordsWith(outcome).add(records, System.nanoTime());
    }

    @Override
    public void recordsFailed(String topic, int records) {
        long now = System.nanoTime();
        delivery.records.failed.add(records, now);
        // Only a topic that was sent to has metrics, or every mistyped name would stay in memory for good.
        RecordCounts known = topics.get(topic);
        if (known != null) {
            known.failed.add(records, now);
        }
    }

    @Override
    public void bufferExhausted() {
        happened(callers.bufferExhausted);
    }

    @Override
    public void waited(Wait wait, long nanos) {
        callers.nanosIn(wait).add((double) nanos, System.nanoTime());
    }

    @Override
    public void produceSent(int records) {
        delivery.recordsPerRequest.add(records, System.nanoTime());
    }

    @Override
    public void produceAnswered(int nodeId, long latencyNs, int throttleMs) {
        long now = System.nanoTime();
        node(nodeId).produceLatencyMs.add(millis(latencyNs), now);
        network.requests.produceLatencyMs.add(millis(latencyNs), now);
        delivery.throttleMs.add(throttleMs, now);
    }

    @Override
    public void metadataUpdated() {
        network.metadataUpdatedNs = System.nanoTime();
    }

    @Override
    public void topicSpooled(String topic) {
        registry.add(spooled(topic));
    }

    @Override
    public void spoolDelivered(String topic, long records) {
        long now = System.nanoTime();
        spooled(topic).delivered().add((double) records, now);
        spool.delivered().add((double) records, now);
    }

    @Override
    public void spoolPossiblyDuplicated(String topic, long records) {
        long now = System.nanoTime();
        spooled(topic).possiblyDuplicated().add((double) records, now);
        spool.possiblyDuplicated().add((double) records, now);
    }

    private SpoolMetrics spooled(String topic) {
        return spooledTopics.computeIfAbsent(topic, name -> new SpoolMetrics(() -> spoolStatus(name), name, windows));
    }

    private Optional<SpoolStatus> spoolStatus(@Nullable String topic) {
        return Optional.ofNullable(watched).flatMap(gauges -> gauges.spool(topic));
    }

    @Override
    public void connectionOpened(int nodeId) {
        happened(network.opened);
    }

    @Override
    public void connectionClosed(int nodeId) {
        happened(network.closed);
    }

    @Override
    public void authenticated(boolean succeeded, boolean canReauthenticate) {
        happened(succeeded ? network.authenticated : network.refused);
        if (succeeded && !canReauthenticate) {
            happened(network.authenticatedOnce);
        }
    }

    @Override
    public void reauthenticated(boolean succeeded, long latencyNs) {
        if (succeeded) {
            network.reauthenticationMs.add(millis(latencyNs), System.nanoTime());
        } else {
            happened(network.refusedAgain);
        }
    }

    @Override
    public void requestWritten(int nodeId, int bytes) {
        long now = System.nanoTime();
        node(nodeId).requestBytes.add(bytes, now);
        network.requests.requestBytes.add(bytes, now);
        network.frames.add(1, now);
    }

    @Override
    public void replyRead(int nodeId, int bytes) {
        long now = System.nanoTime();
        node(nodeId).replyBytes.add(bytes, now);
        network.requests.replyBytes.add(bytes, now);
        network.frames.add(1, now);
    }

    @Override
    public void requestsInFlightChanged(int change) {
        network.requestsInFlight.addAndGet(change);
    }

    @Override
    public void selected(long waitedNs, long workedNs) {
        long now = System.nanoTime();
        network.waitedNs.add((double) waitedNs, now);
        network.workedNs.add((double) workedNs, now);
    }

    private RecordCounts topic(String name) {
        RecordCounts known = topics.get(name);
        return known != null ? known : topics.computeIfAbsent(name, this::newTopic);
    }

    private RecordCounts newTopic(String name) {
        var records = new RecordCounts(windows);
        registry.add(new TopicMetrics(name, records));
        return records;
    }

    private RequestStats node(int id) {
        RequestStats known = nodes.get(id);
        return known != null ? known : nodes.computeIfAbsent(id, this::newNode);
    }

    private RequestStats newNode(int id) {
        var requests = new RequestStats(windows);
        registry.add(new NodeMetrics(id, requests));
        return requests;
    }

    private static void happened(EventStats stats) {
        stats.add(1, System.nanoTime());
    }

    private static double millis(long nanos) {
        return (double) nanos / NANOS_PER_MILLI;
    }
}
