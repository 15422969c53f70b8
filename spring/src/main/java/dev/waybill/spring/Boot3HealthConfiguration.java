package dev.waybill.spring;

import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Offers the {@link HealthCheck} to the Actuator of Boot 3. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnMissingClass("org.springframework.boot.health.contributor.HealthIndicator")
@ConditionalOnExpression(HealthCheck.ENABLED)
final class Boot3HealthConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = "waybillHealthIndicator")
    HealthIndicator waybillHealthIndicator(ProducerFactoryReplacer replacer, Environment environment) {
        var check = new HealthCheck(replacer.producers(), environment);
        return () -> {
            HealthCheck.Result result = check.run();
            return Health.status(result.status()).withDetails(result.details()).build();
        };
    }
}
