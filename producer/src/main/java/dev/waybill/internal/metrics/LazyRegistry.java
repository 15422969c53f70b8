package dev.waybill.internal.metrics;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.metrics.Sensor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Kafka's metrics registry and the configured reporters.
 *
 * <p>Without reporters nothing is registered until somebody asks, so a short-lived program never pays for it. From then
 * on, sources that appear later are registered by a thread that lives only while it has work.
 */
final class LazyRegistry implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LazyRegistry.class);
    private static final String JMX_REPORTER = "org.apache.kafka.common.metrics.JmxReporter";

    private final ProducerConfig config;
    private final String clientId;
    private final List<MetricsReporter> reporters;
    private final Queue<MetricSource> unregistered = new ConcurrentLinkedQueue<>();
    private final ReentrantLock lock = new ReentrantLock();

    @GuardedBy("lock")
    private @Nullable Metrics metrics;

    @GuardedBy("lock")
    private boolean closed;

    private volatile @Nullable ThreadPoolExecutor registrar;
    private volatile @Nullable Thread latestThread;

    LazyRegistry(ProducerConfig config, String clientId) {
        this.config = config;
        this.clientId = clientId;
        reporters = List.copyOf(config.getConfiguredInstances(
                reporterNames(config), MetricsReporter.class, Map.of(ProducerConfig.CLIENT_ID_CONFIG, clientId)));
    }

    private static List<String> reporterNames(ProducerConfig config) {
        var names = new ArrayList<>(config.getList(ProducerConfig.METRIC_REPORTER_CLASSES_CONFIG));
        // Before 4.0, JMX had a switch of its own and was not in the list.
        if (config.values().get("auto.include.jmx.reporter") instanceof Boolean on
                && on
                && !names.contains(JMX_REPORTER)) {
            names.add(JMX_REPORTER);
        }
        return names;
    }

    List<MetricsReporter> reporters() {
        return reporters;
    }

    /** By name, so that a producer without it loads none of JMX. */
    boolean reportsToJmx() {
        return reporterNames(config).contains(JMX_REPORTER);
    }

    /** Takes a source without blocking or running a reporter, so the network thread may call it. */
    void add(MetricSource source) {
        unregistered.add(source);
        Executor background = registrar;
        if (background != null) {
            try {
                background.execute(this::upToDate);
            } catch (OutOfMemoryError noThread) { // It must not end the engine. The next reader registers the source.
                LOG.warn("New metrics are reported late, because no thread could be started: {}", noThread.toString());
            }
        }
    }

    /** Registers on this thread what waits, if there is a reporter to tell. */
    void report() {
        if (!reporters.isEmpty()) {
            upToDate();
        }
    }

    /** Kafka's registry, holding every source added so far. */
    Metrics upToDate() {
        lock.lock();
        try {
            if (metrics == null) {
                metrics = new Metrics(metricConfig());
                registrar = closed ? null : newRegistrar();
                startReporters(metrics);
            }
            for (MetricSource source = unregistered.poll(); source != null; source = unregistered.poll()) {
                source.register(metrics);
            }
            return metrics;
        } finally {
            lock.unlock();
        }
    }

    private MetricConfig metricConfig() {
        return new MetricConfig()
                .samples(config.getInt(ProducerConfig.METRICS_NUM_SAMPLES_CONFIG))
                .timeWindow(config.getLong(ProducerConfig.METRICS_SAMPLE_WINDOW_MS_CONFIG), TimeUnit.MILLISECONDS)
                .recordLevel(
                        Sensor.RecordingLevel.forName(config.getString(ProducerConfig.METRICS_RECORDING_LEVEL_CONFIG)))
                .tags(Map.of("client-id", clientId));
    }

    private void startReporters(Metrics target) {
        for (MetricsReporter reporter : reporters) {
            reporter.contextChange(
                    new KafkaMetricsContext("kafka.producer", config.originalsWithPrefix("metrics.context.")));
            target.addReporter(reporter);
        }
    }

    /** A source that is added while the registry closes stays queued, so the task to register it can be dropped. */
    private ThreadPoolExecutor newRegistrar() {
        return new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                this::thread,
                new ThreadPoolExecutor.DiscardPolicy());
    }

    private Thread thread(Runnable work) {
        var thread = new Thread(work, "waybill-metrics | " + clientId);
        thread.setDaemon(true);
        latestThread = thread;
        return thread;
    }

    @Override
    public void close() {
        lock.lock();
        try {
            if (!closed) {
                closed = true;
                closeReporters();
            }
        } finally {
            lock.unlock();
        }
        stopRegistrar();
    }

    /** With the reporters closed the thread has no more of the application's code to run, so it ends at once. */
    private void stopRegistrar() {
        ThreadPoolExecutor background = registrar;
        if (background != null) {
            background.shutdown();
        }
        Thread thread = latestThread;
        if (thread != null && !thread.equals(Thread.currentThread())) {
            try {
                thread.join(TimeUnit.SECONDS.toMillis(1));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Detaches each reporter as it closes it, or a later metric would bring an MBean back. */
    @GuardedBy("lock")
    private void closeReporters() {
        for (MetricsReporter reporter : reporters) {
            try {
                if (metrics != null && metrics.reporters().contains(reporter)) {
                    metrics.removeReporter(reporter);
                } else {
                    reporter.close();
                }
            } catch (RuntimeException e) {
                LOG.warn(
                        "Metrics reporter {} failed to close",
                        reporter.getClass().getName(),
                        e);
            }
        }
    }
}
