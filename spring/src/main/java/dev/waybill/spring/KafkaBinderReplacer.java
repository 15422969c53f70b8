package dev.waybill.spring;

import java.lang.reflect.Modifier;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cloud.stream.binder.ExtendedProducerProperties;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaBinderConfigurationProperties;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaProducerProperties;
import org.springframework.cloud.stream.binder.kafka.provisioning.KafkaTopicProvisioner;
import org.springframework.context.ApplicationContext;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.util.ReflectionUtils;

/**
 * Replaces a Kafka binder with a subclass in the same state. The binder constructs its producer factories itself, for
 * bindings, dead-letter topics and transactions, and only a subclass can change their class.
 */
final class KafkaBinderReplacer implements BeanPostProcessor {
    /** How a binder with an environment of its own reaches the application, whose context is then not its parent. */
    private static final String OUTER_CONTEXT = "outerContext";

    private final ApplicationContext binderContext;

    KafkaBinderReplacer(ApplicationContext binderContext) {
        this.binderContext = binderContext;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean.getClass() == KafkaMessageChannelBinder.class) {
            var replacement = new WaybillBinder(binderContext);
            copyFields(bean, replacement);
            return replacement;
        }
        if (bean instanceof KafkaMessageChannelBinder) {
            LoggerFactory.getLogger(WaybillAutoConfiguration.class)
                    .warn("The producers of {} are not Waybill's: it is a subclass of the Kafka binder", name);
        }
        return bean;
    }

    /** The final ones too, which hold the application's customizers. */
    private static void copyFields(Object from, Object to) {
        ReflectionUtils.doWithFields(
                from.getClass(),
                field -> {
                    ReflectionUtils.makeAccessible(field);
                    field.set(to, field.get(from));
                },
                field -> !Modifier.isStatic(field.getModifiers()));
    }

    private static final class WaybillBinder extends KafkaMessageChannelBinder {
        private final ProducerFactoryReplacer factories;

        WaybillBinder(ApplicationContext context) {
            super(
                    context.getBean(KafkaBinderConfigurationProperties.class),
                    context.getBean(KafkaTopicProvisioner.class));
            ApplicationContext application = context.containsLocalBean(OUTER_CONTEXT)
                    ? context.getBean(OUTER_CONTEXT, ApplicationContext.class)
                    : context;
            factories = application.getBean(ProducerFactoryReplacer.class);
        }

        @Override
        protected DefaultKafkaProducerFactory<byte[], byte[]> getProducerFactory(
                @Nullable String transactionIdPrefix,
                ExtendedProducerProperties<KafkaProducerProperties> properties,
                String beanName,
                @Nullable String destination) {
            return factories.replace(
                    super.getProducerFactory(transactionIdPrefix, properties, beanName, destination),
                    Objects.requireNonNullElse(properties.getBindingName(), beanName));
        }
    }
}
