package dev.waybill.internal.plugin;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.waybill.internal.metrics.ProducerMetrics;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.MetricValueProvider;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Monitorable;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.common.metrics.Sensor;
import org.jspecify.annotations.Nullable;

/**
 * The metrics of one {@link Monitorable} plug-in, which can touch only its own, and loses them when it closes. This
 * class cannot load unless {@link ClientsVersion#hasPluginMetrics}.
 */
final class OwnMetrics implements PluginMetrics, AutoCloseable {
    private final Metrics registry;
    private final Map<String, String> pluginTags = new LinkedHashMap<>();

    @GuardedBy("this")
    private final Set<MetricName> names = new HashSet<>();

    @GuardedBy("this")
    private final Set<String> sensors = new HashSet<>();

    @GuardedBy("this")
    private boolean closed;

    private OwnMetrics(Metrics registry, String configKey, Object plugin) {
        this.registry = registry;
        pluginTags.put("config", configKey);
        pluginTags.put("class", plugin.getClass().getSimpleName());
    }

    /** Returns what to close after the plug-in, or null if it wants no metrics. */
    static @Nullable AutoCloseable offerTo(Object plugin, String configKey, ProducerMetrics metrics) {
        if (!(plugin instanceof Monitorable monitorable)) {
            return null;
        }
        var own = new OwnMetrics(metrics.kafkaRegistry(), configKey, plugin);
        monitorable.withPluginMetrics(own);
        return own;
    }

    @Override
    @SuppressWarnings("NonApiType") // Kafka's interface asks for a LinkedHashMap.
    public synchronized MetricName metricName(String name, String description, LinkedHashMap<String, String> tags) {
        checkOpen();
        var all = new LinkedHashMap<>(pluginTags);
        tags.forEach((tag, value) -> {
            check(!pluginTags.containsKey(tag), "The tag " + tag + " is reserved");
            all.put(tag, value);
        });
        return registry.metricName(name, "plugins", description, all);
    }

    @Override
    public synchronized void addMetric(MetricName name, MetricValueProvider<?> provider) {
        checkOpen();
        registry.addMetric(name, provider); // Refuses a name that is taken.
        names.add(name);
    }

    @Override
    public synchronized void removeMetric(MetricName name) {
        checkOpen();
        check(names.remove(name), "This plug-in has no metric " + name);
        registry.removeMetric(name);
    }

    @Override
    public synchronized Sensor addSensor(String name) {
        checkOpen();
        check(sensors.add(name), "This plug-in already has a sensor " + name);
        return registry.sensor(name);
    }

    @Override
    public synchronized void removeSensor(String name) {
        checkOpen();
        check(sensors.remove(name), "This plug-in has no sensor " + name);
        registry.removeSensor(name);
    }

    @Override
    public synchronized void close() {
        closed = true;
        sensors.forEach(registry::removeSensor);
        names.forEach(registry::removeMetric);
    }

    @GuardedBy("this")
    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("The plug-in is closed, and its metrics with it");
        }
    }

    private static void check(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
