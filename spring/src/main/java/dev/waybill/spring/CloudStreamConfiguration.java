package dev.waybill.spring;

import java.util.HashMap;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.cloud.stream.binder.BinderType;
import org.springframework.cloud.stream.binder.BinderTypeRegistry;
import org.springframework.cloud.stream.binder.DefaultBinderTypeRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ObjectUtils;

/**
 * Each of Spring Cloud Stream's binders lives in a context of its own, which auto-configuration does not reach. This
 * adds the {@link KafkaBinderReplacer} to the classes that a Kafka binder's context is made from.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder")
final class CloudStreamConfiguration {
    private static final String KAFKA = "kafka";

    private CloudStreamConfiguration() {}

    @Bean
    static BeanPostProcessor waybillBinderTypePostProcessor() {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                return bean instanceof BinderTypeRegistry registry ? withReplacer(registry) : bean;
            }
        };
    }

    private static BinderTypeRegistry withReplacer(BinderTypeRegistry registry) {
        var types = new HashMap<>(registry.getAll());
        types.computeIfPresent(KAFKA, (name, kafka) -> {
            Class<?>[] classes = kafka.getConfigurationClasses();
            return new BinderType(name, ObjectUtils.addObjectToArray(classes, KafkaBinderReplacer.class));
        });
        return new DefaultBinderTypeRegistry(types);
    }
}
