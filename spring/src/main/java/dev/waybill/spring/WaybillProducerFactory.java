package dev.waybill.spring;

import dev.waybill.WaybillProducer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.core.ProducerPostProcessor;
import org.springframework.util.ClassUtils;

/**
 * A {@link DefaultKafkaProducerFactory} whose producers are {@link WaybillProducer}s. It has the same constructors,
 * and inherits the sharing of producers, transactions, listeners and post-processors.
 *
 * @param <K> the type of record keys
 * @param <V> the type of record values
 */
public class WaybillProducerFactory<K, V> extends DefaultKafkaProducerFactory<K, V> {
    private volatile @Nullable ClassLoader applicationLoader;
    private volatile @Nullable OpenProducers openProducers;

    /** Takes the serializers that {@code configs} names. */
    public WaybillProducerFactory(Map<String, Object> configs) {
        super(configs);
    }

    /** Shares these serializers among its producers. For a null one, it takes the one that {@code configs} names. */
    public WaybillProducerFactory(
            Map<String, Object> configs, @Nullable Serializer<K> keys, @Nullable Serializer<V> values) {
        super(configs, keys, values);
    }

    /** Shares these serializers among its producers, and configures them only if asked to. */
    public WaybillProducerFactory(
            Map<String, Object> configs,
            @Nullable Serializer<K> keys,
            @Nullable Serializer<V> values,
            boolean configureSerializers) {
        super(configs, keys, values, configureSerializers);
    }

    /** Asks for new serializers for each producer. */
    public WaybillProducerFactory(
            Map<String, Object> configs,
            @Nullable Supplier<@Nullable Serializer<K>> keys,
            @Nullable Supplier<@Nullable Serializer<V>> values) {
        super(configs, keys, values);
    }

    /** Asks for new serializers for each producer, and configures them only if asked to. */
    public WaybillProducerFactory(
            Map<String, Object> configs,
            @Nullable Supplier<@Nullable Serializer<K>> keys,
            @Nullable Supplier<@Nullable Serializer<V>> values,
            boolean configureSerializers) {
        super(configs, keys, values, configureSerializers);
    }

    @Override
    public void setApplicationContext(ApplicationContext context) {
        super.setApplicationContext(context);
        applicationLoader = context.getClassLoader();
    }

    /**
     * With a spool, also opens the producer, which Spring would do only at the first send. What an earlier run left is so
     * delivered at once, and a folder that cannot be used stops the application from starting.
     */
    @Override
    public void start() {
        super.start();
        Object spool = getConfigurationProperties().get(WaybillProperties.SPOOL_DIR);
        if (spool != null && !spool.toString().isBlank()) {
            createProducer().close(); // This closes Spring's wrapper, and leaves the shared producer open.
        }
    }

    void setApplicationLoader(@Nullable ClassLoader loader) {
        applicationLoader = loader;
    }

    /** Has this factory's producers, and those of its copies, listed there while they are open. */
    void reportTo(OpenProducers producers) {
        openProducers = producers;
        addListener(producers.listener());
    }

    /** The copy makes Waybill producers too. {@code KafkaTemplate} asks for one when it is given overrides. */
    @Override
    public ProducerFactory<K, V> copyWithConfigurationOverride(@Nullable Map<String, Object> overrides) {
        var configs = new HashMap<>(getConfigurationProperties());
        if (transactionCapable()) {
            configs.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, getTransactionIdPrefix());
        }
        if (overrides != null) {
            configs.putAll(overrides);
        }
        var copy = new WaybillProducerFactory<K, V>(
                configs, getKeySerializerSupplier(), getValueSerializerSupplier(), isConfigureSerializers());
        copy.applicationLoader = applicationLoader;
        copy.openProducers = openProducers;
        copy.setProducerPerThread(isProducerPerThread());
        copy.setPhysicalCloseTimeout(Math.toIntExact(getPhysicalCloseTimeout().toSeconds()));
        getListeners().forEach(copy::addListener);
        getPostProcessors().forEach(copy::addPostProcessor);
        return copy;
    }

    @Override
    protected Producer<K, V> createRawProducer(Map<String, Object> configs) {
        // The first send may come from a pool thread whose loader cannot see the classes inside an executable jar.
        ClassLoader loader =
                applicationLoader != null ? applicationLoader : getClass().getClassLoader();
        ClassLoader callers = Thread.currentThread().getContextClassLoader();
        ClassUtils.overrideThreadContextClassLoader(loader);
        try {
            var waybill = new WaybillProducer<>(configs, getKeySerializer(), getValueSerializer());
            Producer<K, V> producer = waybill;
            for (ProducerPostProcessor<K, V> processor : getPostProcessors()) {
                producer = processor.apply(producer);
            }
            OpenProducers open = openProducers;
            if (open != null) {
                open.made(waybill);
            }
            return producer;
        } finally {
            Thread.currentThread().setContextClassLoader(callers);
        }
    }
}
