package dev.waybill.spring;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.kafka.autoconfigure.DefaultKafkaProducerFactoryCustomizer;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaConfigBuilder;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.ProducerFactory;

/**
 * Puts a {@link WaybillProducerFactory} in the place of Spring Boot's own, built from the same {@code spring.kafka.*}
 * properties, connection details and customizers. It stands back if the application declares a {@link
 * ProducerFactory}, or sets {@code waybill.enabled=false}.
 */
@AutoConfiguration(before = KafkaAutoConfiguration.class)
@ConditionalOnClass(KafkaAutoConfiguration.class)
@ConditionalOnBooleanProperty(name = "waybill.enabled", matchIfMissing = true)
@EnableConfigurationProperties(KafkaProperties.class)
public final class WaybillAutoConfiguration {
    WaybillAutoConfiguration() {}

    /** Has the name of Boot's bean, so that qualifiers and meter tags stay as they were. */
    @Bean
    @ConditionalOnMissingBean(ProducerFactory.class)
    WaybillProducerFactory<?, ?> kafkaProducerFactory(
            KafkaProperties properties,
            KafkaConnectionDetails connection,
            ObjectProvider<DefaultKafkaProducerFactoryCustomizer> customizers) {
        var factory = new WaybillProducerFactory<>(KafkaConfigBuilder.of(properties)
                .producer()
                .withConnectionDetails(connection)
                .build());
        String prefix = properties.getProducer().getTransactionIdPrefix();
        if (prefix != null) {
            factory.setTransactionIdPrefix(prefix);
        }
        customizers.orderedStream().forEach(customizer -> customizer.customize(factory));
        return factory;
    }
}
