package dev.waybill.internal.metrics.telemetry;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.waybill.internal.engine.telemetry.TelemetrySender;
import dev.waybill.internal.engine.telemetry.TelemetrySource;
import dev.waybill.internal.metrics.ProducerMetrics;
import dev.waybill.internal.wire.GetTelemetrySubscriptions.Subscription;
import dev.waybill.internal.wire.PushTelemetry.Payload;
import dev.waybill.internal.wire.codec.Compression;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A producer's client telemetry: its own metrics and the application's, read on a thread for each push. Thread-safe. */
public final class ClientTelemetry implements TelemetrySource {
    private static final Logger LOG = LoggerFactory.getLogger(ClientTelemetry.class);

    private final ProducerConfig config;
    private final ProducerMetrics metrics;
    private final TelemetrySender sender;
    private final long startTimeMs = System.currentTimeMillis();
    private final Map<MetricName, KafkaMetric> applications = new ConcurrentHashMap<>();

    @GuardedBy("this")
    private @Nullable TelemetryCollector collector;

    private ClientTelemetry(ProducerConfig config, ProducerMetrics metrics, TelemetrySender sender) {
        this.config = config;
        this.metrics = metrics;
        this.sender = sender;
    }

    /** Lets the sender push, unless {@code enable.metrics.push} is false. */
    public static ClientTelemetry start(ProducerConfig config, ProducerMetrics metrics, TelemetrySender sender) {
        var telemetry = new ClientTelemetry(config, metrics, sender);
        if (telemetry.isEnabled()) {
            sender.enable(telemetry);
        }
        return telemetry;
    }

    public void register(KafkaMetric metric) {
        if (isEnabled()) {
            applications.put(metric.metricName(), metric);
        }
    }

    public void unregister(KafkaMetric metric) {
        applications.remove(metric.metricName());
    }

    /** Null if the cluster takes no telemetry or has not answered in time, as with KafkaProducer. */
    public @Nullable Uuid instanceId(long timeoutNs) {
        if (!isEnabled()) {
            throw new IllegalStateException("Telemetry is not enabled: set enable.metrics.push to true");
        }
        try {
            return sender.instanceId().get(timeoutNs, TimeUnit.NANOSECONDS).orElse(null);
        } catch (TimeoutException late) {
            return null;
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw new KafkaException(e);
        }
    }

    @Override
    public void collect(Subscription subscription, Consumer<Payload> done) {
        String name = "waybill-telemetry-" + config.getString(ProducerConfig.CLIENT_ID_CONFIG);
        try {
            Thread thread = new Thread(() -> done.accept(read(subscription)), name);
            thread.setDaemon(true);
            thread.start();
        } catch (OutOfMemoryError noThread) { // As at a container's limit on threads. It must not end the engine.
            LOG.warn(
                    "A push of client telemetry is empty, because no thread could be started: {}", noThread.toString());
            done.accept(new Payload(Compression.NONE, ByteBuffer.allocate(0)));
        }
    }

    private synchronized Payload read(Subscription subscription) {
        if (collector == null) {
            collector = new TelemetryCollector(resource(), startTimeMs);
        }
        // The producer's own come last, so that the application cannot replace one.
        var all = new HashMap<>(applications);
        all.putAll(metrics.kafkaRegistry().metrics());
        return collector.collect(subscription, all, System.currentTimeMillis());
    }

    private Map<String, String> resource() {
        var attributes = new HashMap<String, String>();
        for (String key : new String[] {"transactional.id", "client.rack"}) {
            Object value = config.originals().get(key);
            if (value != null) {
                attributes.put(key.replace('.', '_'), value.toString());
            }
        }
        return attributes;
    }

    private boolean isEnabled() {
        return config.getBoolean(ProducerConfig.ENABLE_METRICS_PUSH_CONFIG);
    }
}
