package dev.waybill.internal.plugin;

import dev.waybill.delivery.SpoolListener;
import dev.waybill.internal.metrics.ProducerMetrics;
import dev.waybill.internal.model.SettingsReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A producer's serializers, partitioner and interceptors, from configuration to close. */
public final class Plugins<K, V> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);
    private static final boolean MONITORABLE = ClientsVersion.hasPluginMetrics();

    private final ProducerConfig config;
    private final ProducerMetrics metrics;
    private final Map<String, Object> withClientId;
    private final Queue<AutoCloseable> open = new ConcurrentLinkedQueue<>();
    private final List<ClusterResourceListener> listeners = new ArrayList<>();
    private final @Nullable Partitioner partitioner;
    private final Serializer<K> keySerializer;
    private final Serializer<V> valueSerializer;
    private final Interceptors<K, V> interceptors;
    private final ClusterListeners clusterListeners;
    private final @Nullable SpoolListener spoolListener;

    /**
     * Builds and configures what {@code config} names. A serializer that is passed in is closed like the others, but
     * not configured. If anything fails, what was already taken on is closed; {@code metrics} never is.
     */
    public Plugins(
            ProducerConfig config,
            String clientId,
            @Nullable Serializer<K> key,
            @Nullable Serializer<V> value,
            ProducerMetrics metrics) {
        this.config = config;
        this.metrics = metrics;
        withClientId = Map.of(ProducerConfig.CLIENT_ID_CONFIG, clientId);
        try {
            partitioner = buildPartitioner();
            keySerializer = buildSerializer(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, key, true);
            valueSerializer = buildSerializer(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, value, false);
            interceptors = new Interceptors<>(buildInterceptors());
            spoolListener = buildSpoolListener();
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
        for (Object reporter : metrics.reporters()) {
            listen(reporter);
        }
        clusterListeners = new ClusterListeners(listeners);
    }

    public Serializer<K> keySerializer() {
        return keySerializer;
    }

    public Serializer<V> valueSerializer() {
        return valueSerializer;
    }

    /** The class that {@code partitioner.class} names, or null for the built-in choice. */
    public @Nullable Partitioner partitioner() {
        return partitioner;
    }

    public Interceptors<K, V> interceptors() {
        return interceptors;
    }

    /** What {@code waybill.spool.listener} gives or names, or null. */
    public @Nullable SpoolListener spoolListener() {
        return spoolListener;
    }

    /** Those of the serializers, interceptors and metrics reporters that listen for the cluster's id. */
    public ClusterListeners clusterListeners() {
        return clusterListeners;
    }

    /** Closes each plug-in once, however often it is called. A failure is logged, and the rest are still closed. */
    @Override
    public void close() {
        for (AutoCloseable plugin = open.poll(); plugin != null; plugin = open.poll()) {
            try {
                plugin.close();
            } catch (Exception e) {
                LOG.warn("{} failed to close", plugin.getClass().getName(), e);
            }
        }
    }

    private @Nullable Partitioner buildPartitioner() {
        String configKey = ProducerConfig.PARTITIONER_CLASS_CONFIG;
        Partitioner built = config.getConfiguredInstance(configKey, Partitioner.class, withClientId);
        if (built != null) {
            open.add(built);
            monitor(built, configKey);
        }
        return built;
    }

    @SuppressWarnings("unchecked") // A class name says nothing of its type argument.
    private <T> Serializer<T> buildSerializer(String configKey, @Nullable Serializer<T> given, boolean isKey) {
        Serializer<T> toClose = given != null ? given : config.getConfiguredInstance(configKey, Serializer.class);
        open.add(toClose);
        Serializer<T> serializer = BorrowedSerializer.unwrap(toClose);
        if (given == null) {
            serializer.configure(config.originals(withClientId), isKey);
        }
        monitor(serializer, configKey);
        listen(serializer);
        return serializer;
    }

    @SuppressWarnings("unchecked") // A class name says nothing of its type arguments.
    private List<ProducerInterceptor<K, V>> buildInterceptors() {
        String configKey = ProducerConfig.INTERCEPTOR_CLASSES_CONFIG;
        var chain = new ArrayList<ProducerInterceptor<K, V>>();
        for (Object built : config.getConfiguredInstances(configKey, ProducerInterceptor.class, withClientId)) {
            chain.add((ProducerInterceptor<K, V>) built);
        }
        open.addAll(chain);
        for (Object interceptor : chain) {
            monitor(interceptor, configKey);
            listen(interceptor);
        }
        return chain;
    }

    /** One that is named is configured and closed like any plug-in. An instance stays the application's. */
    private @Nullable SpoolListener buildSpoolListener() {
        String configKey = SettingsReader.SPOOL_LISTENER;
        Object given = config.originals().get(configKey);
        if (given == null || given instanceof SpoolListener) {
            return (SpoolListener) given;
        }
        ConfigDef definition = new ConfigDef().define(configKey, ConfigDef.Type.CLASS, ConfigDef.Importance.LOW, "");
        SpoolListener built = new AbstractConfig(definition, config.originals(), false)
                .getConfiguredInstance(configKey, SpoolListener.class, withClientId);
        if (built instanceof AutoCloseable closeable) {
            open.add(closeable);
        }
        return built;
    }

    private void monitor(Object plugin, String configKey) {
        AutoCloseable own = MONITORABLE ? OwnMetrics.offerTo(plugin, configKey, metrics) : null;
        if (own != null) {
            open.add(own);
        }
    }

    private void listen(Object plugin) {
        if (plugin instanceof ClusterResourceListener listener) {
            listeners.add(listener);
        }
    }
}
