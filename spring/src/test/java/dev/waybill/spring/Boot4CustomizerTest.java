package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.DefaultKafkaProducerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.ProducerFactory;

class Boot4CustomizerTest {
    @Test
    void whatACustomizerSetIsKeptEvenIfItHasNoGetter() {
        try (var app = new BootApp(Customized.class, "127.0.0.1:1")) {
            assertThat(app.factory())
                    .isInstanceOf(WaybillProducerFactory.class)
                    .hasFieldOrPropertyWithValue("maxAge", 60_000L);
            assertThat(app.factory().getListeners()).first().isSameAs(Customized.LISTENER);
        }
    }

    @EnableAutoConfiguration
    static class Customized {
        static final ProducerFactory.Listener<Object, Object> LISTENER = new ProducerFactory.Listener<>() {};

        @Bean
        @SuppressWarnings("unchecked") // Boot's factory has wildcard types.
        DefaultKafkaProducerFactoryCustomizer shortLived() {
            return factory -> {
                factory.setMaxAge(Duration.ofMinutes(1));
                ((ProducerFactory<Object, Object>) factory).addListener(LISTENER);
            };
        }
    }
}
