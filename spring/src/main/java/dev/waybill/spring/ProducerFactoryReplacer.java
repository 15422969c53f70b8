package dev.waybill.spring;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.util.ReflectionUtils;

/**
 * Lets Boot build its producer factory, and then replaces it. The classes that Boot builds it from have moved and
 * changed in each release, so this names none of them. Of every factory that it leaves, it logs why.
 */
final class ProducerFactoryReplacer
        implements SmartInstantiationAwareBeanPostProcessor,
                DestructionAwareBeanPostProcessor,
                SmartInitializingSingleton {
    static final String BOOTS_FACTORY = "kafkaProducerFactory";

    private static final Logger LOG = LoggerFactory.getLogger(WaybillAutoConfiguration.class);

    private final ConfigurableListableBeanFactory beans;
    private final WaybillProperties properties;
    private final OpenProducers producers = new OpenProducers();
    private final Map<Object, WaybillProducerFactory<?, ?>> replacements = new ConcurrentHashMap<>();

    ProducerFactoryReplacer(ConfigurableListableBeanFactory beans, WaybillProperties properties) {
        this.beans = beans;
        this.properties = properties;
    }

    OpenProducers producers() {
        return producers;
    }

    /** A factory with all the state of one that has made no producer yet. Some of that state has no getter. */
    <K, V> WaybillProducerFactory<K, V> replace(DefaultKafkaProducerFactory<K, V> original, String name) {
        var replacement = new WaybillProducerFactory<K, V>(original.getConfigurationProperties());
        ReflectionUtils.shallowCopyFieldState(original, replacement);
        // Setting these again ties the serializers to the replacement's configuration.
        replacement.setKeySerializerSupplier(original.getKeySerializerSupplier());
        replacement.setValueSerializerSupplier(original.getValueSerializerSupplier());
        original.getListeners().forEach(replacement::addListener);
        original.getPostProcessors().forEach(replacement::addPostProcessor);
        setUp(replacement, name);
        return replacement;
    }

    private void setUp(WaybillProducerFactory<?, ?> factory, String name) {
        properties.applyTo(factory, name);
        factory.reportTo(producers);
        LOG.info("The producers of {} are Waybill's", name);
    }

    /** Lets the application inject it as a {@link WaybillProducerFactory}. */
    @Override
    public @Nullable Class<?> predictBeanType(Class<?> type, String name) {
        return isBootsFactory(type, name) ? WaybillProducerFactory.class : null;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof WaybillProducerFactory<?, ?> applications) {
            setUp(applications, name);
        } else if (bean instanceof DefaultKafkaProducerFactory<?, ?> original) {
            if (isBootsFactory(bean.getClass(), name)) {
                WaybillProducerFactory<?, ?> replacement = replace(original, name);
                replacement.setApplicationLoader(beans.getBeanClassLoader());
                replacements.put(original, replacement);
                return replacement;
            }
            LOG.warn(
                    "The producers of {} are not Waybill's, and no waybill.* property applies to them: the application"
                            + " declares that {}. Make it a WaybillProducerFactory, which has the same constructors",
                    name,
                    bean.getClass().getSimpleName());
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (beans.getBeanNamesForType(DefaultKafkaProducerFactory.class).length == 0) {
            LOG.warn(
                    "Waybill found no producer factory to replace: {}",
                    beans.getBeanNamesForType(ProducerFactory.class).length > 0
                            ? "the application has a ProducerFactory of its own kind"
                            : "Boot has made none. From Boot 4, that needs spring-boot-starter-kafka");
        }
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return bean instanceof DefaultKafkaProducerFactory && replacements.containsKey(bean);
    }

    /** Spring destroys the object that it created, not the one that took its place. */
    @Override
    public void postProcessBeforeDestruction(Object original, String name) {
        WaybillProducerFactory<?, ?> replacement = replacements.remove(original);
        if (replacement != null) {
            replacement.destroy();
        }
    }

    private boolean isBootsFactory(Class<?> type, String name) {
        if (type != DefaultKafkaProducerFactory.class
                || !name.equals(BOOTS_FACTORY)
                || !beans.containsBeanDefinition(name)) {
            return false;
        }
        String declarer = beans.getBeanDefinition(name).getFactoryBeanName();
        return declarer != null && declarer.startsWith("org.springframework.boot.");
    }
}
