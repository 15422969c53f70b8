package dev.waybill.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.WaybillProducer;
import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.SandboxExtension;
import dev.waybill.sandbox.TestTopic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cloud.stream.binder.kafka.config.ClientFactoryCustomizer;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.ProducerFactory;

@Timeout(120)
@ExtendWith(SandboxExtension.class)
class CloudStreamTest {
    private final Sandbox kafka;

    CloudStreamTest(Sandbox kafka) {
        this.kafka = kafka;
    }

    @Test
    void bindingsAndTheirDeadLettersAreWrittenByWaybill(
            @TestTopic String input, @TestTopic String output, @TestTopic String dead, @TempDir Path spool) {
        try (var app = new BootApp(
                Shouter.class,
                kafka.bootstrapServers(),
                "spring.cloud.stream.bindings.shout-in-0.destination=" + input,
                "waybill.spool.dir=" + spool,
                "spring.cloud.stream.kafka.binder.required-acks=all",
                "spring.cloud.stream.bindings.shout-in-0.group=shouter",
                "spring.cloud.stream.bindings.shout-in-0.consumer.max-attempts=1",
                "spring.cloud.stream.kafka.bindings.shout-in-0.consumer.enable-dlq=true",
                "spring.cloud.stream.kafka.bindings.shout-in-0.consumer.dlq-name=" + dead,
                "spring.cloud.stream.bindings.shout-out-0.destination=" + output)) {
            StreamBridge bridge = app.context.getBean(StreamBridge.class);
            List.of("a", "poison", "b").forEach(value -> bridge.send(input, value));

            await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                assertThat(committed(output)).containsExactly("a!", "b!");
                assertThat(committed(dead)).containsExactly("poison");
            });
            assertThat(app.context.getBean(Witness.class).made)
                    .hasSizeGreaterThanOrEqualTo(3)
                    .hasOnlyElementsOfType(WaybillProducer.class);
            assertThat(app.health("status.code")).isEqualTo("UP");
            assertThat(app.warnings()).isEmpty();
            assertThat(spool.resolve("shout-out-0")).isNotEmptyDirectory();
        }
    }

    @Test
    void aTransactionalBinderWithAnEnvironmentOfItsOwnIsTakenOverToo(@TestTopic String topic) {
        String own = "spring.cloud.stream.binders.orders.environment.spring.cloud.stream.kafka.binder.";
        try (var app = new BootApp(
                BootApp.Plain.class,
                kafka.bootstrapServers(),
                "spring.cloud.stream.binders.orders.type=kafka",
                own + "brokers=" + kafka.bootstrapServers(),
                own + "transaction.transaction-id-prefix=orders-",
                own + "required-acks=all")) {
            app.context.getBean(StreamBridge.class).send(topic, "a");

            assertThat(committed(topic)).containsExactly("a");
            assertThat(app.health("details")).contains("orders-.producer");
        }
    }

    private List<String> committed(String topic) {
        return kafka.readCommitted(topic).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    @EnableAutoConfiguration
    static class Shouter {
        @Bean
        UnaryOperator<String> shout() {
            return value -> {
                if (value.equals("poison")) {
                    throw new IllegalArgumentException(value);
                }
                return value + "!";
            };
        }

        @Bean
        Witness witness() {
            return new Witness();
        }
    }

    /** Notes each producer that the binder makes. */
    static final class Witness implements ClientFactoryCustomizer {
        final List<Producer<?, ?>> made = new CopyOnWriteArrayList<>();

        @Override
        public void configure(ProducerFactory<?, ?> factory) {
            factory.addPostProcessor(producer -> {
                made.add(producer);
                return producer;
            });
        }
    }
}
