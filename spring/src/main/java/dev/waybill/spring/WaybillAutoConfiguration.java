package dev.waybill.spring;

import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/**
 * Puts a {@link WaybillProducerFactory} in the place of the producer factories that Spring Boot and Spring Cloud
 * Stream's Kafka binder make, with all that was configured on them, and adds a health indicator. It leaves a {@code
 * ProducerFactory} that the application declares, and logs that. {@code waybill.enabled=false} turns all of it off.
 */
@AutoConfiguration
@ConditionalOnProperty(name = "waybill.enabled", havingValue = "true", matchIfMissing = true)
public final class WaybillAutoConfiguration {
    private static final String SPRING_KAFKA = "org.springframework.kafka.core.DefaultKafkaProducerFactory";

    WaybillAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = SPRING_KAFKA)
    @Import({Boot3HealthConfiguration.class, Boot4HealthConfiguration.class, CloudStreamConfiguration.class})
    static class WithSpringKafka {
        private WithSpringKafka() {}

        @Bean
        static ProducerFactoryReplacer waybillProducerFactoryReplacer(
                ConfigurableListableBeanFactory beans, Environment environment) {
            return new ProducerFactoryReplacer(beans, WaybillProperties.of(environment));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingClass(SPRING_KAFKA)
    static class WithoutSpringKafka {
        WithoutSpringKafka() {
            LoggerFactory.getLogger(WaybillAutoConfiguration.class)
                    .warn("Waybill is not in use: spring-kafka is not on the class path");
        }
    }
}
