package dev.waybill.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import dev.waybill.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.kafka.autoconfigure.DefaultKafkaProducerFactoryCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.transaction.KafkaTransactionManager;

@Timeout(120)
class SpringTest {
    @AutoClose
    private static final Sandbox kafka = Sandbox.builder().start();

    private String topic;

    @BeforeEach
    void createTopic(TestInfo test) {
        topic = test.getTestMethod().orElseThrow().getName();
        kafka.createTopic(topic, 1, 1);
    }

    @Test
    void theDependencyAloneMovesBootsTemplateToWaybill() throws Exception {
        try (var app = boot(
                Application.class,
                "spring.kafka.template.default-topic=" + topic,
                "spring.kafka.producer.client-id=shop",
                "spring.kafka.producer.properties.max.request.size=1000")) {
            KafkaTemplate<String, String> template = template(app);

            assertThat(template.sendDefault("a").get().getRecordMetadata().offset())
                    .isZero();
            Throwable refusal = catchThrowable(() -> template.sendDefault("x".repeat(1000)));

            assertThat(refusal).hasRootCauseInstanceOf(RecordTooLargeException.class);
            assertThat(DeliveryFailure.of(refusal).map(DeliveryFailure::outcome))
                    .contains(Outcome.NOT_WRITTEN);
            assertThat(template.metrics().keySet()).allMatch(name -> name.tags().containsValue("shop-1"));
            assertThat(app.getBean(Application.class).made).singleElement().isInstanceOf(WaybillProducer.class);
        }
        assertThat(committed(topic)).containsExactly("a");
    }

    @Test
    void aTemplateTransactionCommitsOrRollsBack() {
        try (var app = boot(Application.class, "spring.kafka.producer.transaction-id-prefix=template-")) {
            KafkaTemplate<String, String> template = template(app);

            assertThatIllegalStateException()
                    .isThrownBy(() -> template.executeInTransaction(inside -> {
                        inside.send(topic, "rolled back").join();
                        throw new IllegalStateException("the order is void");
                    }));
            template.executeInTransaction(inside -> inside.send(topic, "committed"));

            assertThat(app.getBean(Application.class).made).singleElement().isInstanceOf(WaybillProducer.class);
        }
        assertThat(kafka.read(topic)).hasSize(2);
        assertThat(committed(topic)).containsExactly("committed");
    }

    @Test
    @SuppressWarnings("unchecked") // Boot's beans have wildcard types.
    void aListenerThatFailsOnceStillForwardsEachRecordOnce() {
        String output = topic + "-out";
        kafka.createTopic(output, 1, 1);
        try (var app = boot(
                Application.class,
                "spring.kafka.producer.transaction-id-prefix=listener-",
                "spring.kafka.consumer.group-id=forwarder",
                "spring.kafka.consumer.auto-offset-reset=earliest")) {
            KafkaTemplate<String, String> template = template(app);
            List.of("a", "b", "c").forEach(value -> template.executeInTransaction(inside -> inside.send(topic, value)));
            var failed = new AtomicBoolean();
            var listening = new ContainerProperties(topic);
            listening.setKafkaAwareTransactionManager(app.getBean(KafkaTransactionManager.class));
            listening.setMessageListener((MessageListener<String, String>) record -> {
                template.send(output, record.value()).join();
                if (record.value().equals("b") && !failed.getAndSet(true)) {
                    throw new IllegalStateException("the database is away");
                }
            });
            var container =
                    new KafkaMessageListenerContainer<String, String>(app.getBean(ConsumerFactory.class), listening);

            container.start();
            try {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> committed(output).contains("c"));
            } finally {
                container.stop();
            }
        }
        assertThat(kafka.read(output)).hasSize(4);
        assertThat(committed(output)).containsExactly("a", "b", "c");
    }

    @Test
    void aTemplateWithOverridesStaysOnWaybillAndTransactional() {
        var factory = new WaybillProducerFactory<>(
                Map.of("bootstrap.servers", kafka.bootstrapServers()), new StringSerializer(), new StringSerializer());
        var made = new ArrayList<Producer<?, ?>>();
        factory.addPostProcessor(producer -> {
            made.add(producer);
            return producer;
        });
        factory.setTransactionIdPrefix("copy-");
        var template = new KafkaTemplate<>(factory, Map.of("client.id", "overridden"));
        try {
            template.executeInTransaction(inside -> inside.send(topic, "a"));

            assertThat(made).singleElement().isInstanceOf(WaybillProducer.class);
            assertThat(made.get(0).metrics().keySet())
                    .allMatch(name -> name.tags().containsValue("overridden-1"));
        } finally {
            template.destroy();
        }
        assertThat(committed(topic)).containsExactly("a");
    }

    @Test
    void itStandsBackWhenSwitchedOffOrGivenAFactory() {
        try (var off = boot(Application.class, "waybill.enabled=false");
                var own = boot(OwnFactory.class)) {
            assertThat(off.getBean(ProducerFactory.class)).isExactlyInstanceOf(DefaultKafkaProducerFactory.class);
            assertThat(own.getBean(ProducerFactory.class)).isExactlyInstanceOf(DefaultKafkaProducerFactory.class);
        }
    }

    private static ConfigurableApplicationContext boot(Class<?> application, String... properties) {
        return new SpringApplicationBuilder(application)
                .bannerMode(Banner.Mode.OFF)
                .properties("spring.kafka.bootstrap-servers=" + kafka.bootstrapServers())
                .properties(properties)
                .run();
    }

    @SuppressWarnings("unchecked") // Boot's template has wildcard types, and String serializers by default.
    private static KafkaTemplate<String, String> template(ConfigurableApplicationContext app) {
        return app.getBean(KafkaTemplate.class);
    }

    private static List<String> committed(String topic) {
        return kafka.readCommitted(topic).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    /** Says nothing of Waybill. Its customizer notes each producer that is made. */
    @EnableAutoConfiguration
    static class Application {
        final List<Producer<?, ?>> made = new CopyOnWriteArrayList<>();

        @Bean
        DefaultKafkaProducerFactoryCustomizer witness() {
            return factory -> factory.addPostProcessor(producer -> {
                made.add(producer);
                return producer;
            });
        }
    }

    @EnableAutoConfiguration
    static class OwnFactory {
        @Bean
        ProducerFactory<Object, Object> own() {
            return new DefaultKafkaProducerFactory<>(Map.of());
        }
    }
}
