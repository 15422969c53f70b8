package dev.waybill.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.kafka.transaction.KafkaTransactionManager;

@Timeout(120)
class SpringTest {
    @AutoClose
    private static final Sandbox kafka = Sandbox.builder().proxied().start();

    private String topic;

    @BeforeEach
    void createTopic(TestInfo test) {
        topic = test.getTestMethod().orElseThrow().getName();
        kafka.createTopic(topic, 1, 1);
    }

    @Test
    void theDependencyAloneMovesBootsTemplateToWaybill() throws Exception {
        try (var app = boot(
                "spring.kafka.template.default-topic=" + topic,
                "spring.kafka.producer.client-id=shop",
                "spring.kafka.producer.properties.max.request.size=1000")) {
            KafkaTemplate<String, String> template = app.template();

            assertThat(template.sendDefault("a").get().getRecordMetadata().offset())
                    .isZero();
            Throwable refusal = catchThrowable(() -> template.sendDefault("x".repeat(1000)));

            assertThat(refusal).hasRootCauseInstanceOf(RecordTooLargeException.class);
            assertThat(DeliveryFailure.of(refusal).map(DeliveryFailure::outcome))
                    .contains(Outcome.NOT_WRITTEN);
            assertThat(template.metrics().keySet()).allMatch(name -> name.tags().containsValue("shop-1"));
            assertThat(app.made).singleElement().isInstanceOf(WaybillProducer.class);
        }
        assertThat(committed(topic)).containsExactly("a");
    }

    @Test
    void aTemplateTransactionCommitsOrRollsBack() {
        try (var app = boot("spring.kafka.producer.transaction-id-prefix=template-")) {
            KafkaTemplate<String, String> template = app.template();

            assertThatIllegalStateException()
                    .isThrownBy(() -> template.executeInTransaction(inside -> {
                        inside.send(topic, "rolled back").join();
                        throw new IllegalStateException("the order is void");
                    }));
            template.executeInTransaction(inside -> inside.send(topic, "committed"));

            assertThat(app.made).singleElement().isInstanceOf(WaybillProducer.class);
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
                "spring.kafka.producer.transaction-id-prefix=listener-",
                "spring.kafka.consumer.group-id=forwarder",
                "spring.kafka.consumer.auto-offset-reset=earliest")) {
            KafkaTemplate<String, String> template = app.template();
            List.of("a", "b", "c").forEach(value -> template.executeInTransaction(inside -> inside.send(topic, value)));
            var failed = new AtomicBoolean();
            var listening = new ContainerProperties(topic);
            listening.setKafkaAwareTransactionManager(app.context.getBean(KafkaTransactionManager.class));
            listening.setMessageListener((MessageListener<String, String>) record -> {
                template.send(output, record.value()).join();
                if (record.value().equals("b") && !failed.getAndSet(true)) {
                    throw new IllegalStateException("the database is away");
                }
            });
            var container = new KafkaMessageListenerContainer<String, String>(
                    app.context.getBean(ConsumerFactory.class), listening);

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
    void healthIsDownWhileRecordsAreStuck() {
        try (var app = boot("spring.kafka.producer.client-id=sick", "management.health.waybill.stall-limit=1s")) {
            assertThat(app.health("status.code")).isEqualTo("UNKNOWN");
            app.template().send(topic, "a").join();
            assertThat(app.health("status.code")).isEqualTo("UP");

            try (Fault held = kafka.proxy().client("sick-1").api(Api.PRODUCE).holdRequest()) {
                app.template().send(topic, "b");
                held.awaitHit();

                await().until(() -> app.health("status.code").equals("DOWN"));
                assertThat(app.health("details"))
                        .contains("kafkaProducerFactory.sick-1={bufferedRecords=1", topic + "-0 for ");
            }
            await().until(() -> app.health("status.code").equals("UP"));

            app.factory().reset();
            assertThat(app.health("status.code")).isEqualTo("UNKNOWN");
        }
    }

    @Test
    void aSpoolAbsorbsAnOutageAndTheNextRunDeliversItUnasked(@TempDir Path folder) {
        String[] properties = {
            "waybill.spool.dir=" + folder,
            "spring.kafka.producer.client-id=spooling",
            "management.health.waybill.stall-limit=0s"
        };
        try (Fault outage = kafka.proxy().client("spooling-1").refuse();
                var app = boot(properties)) {
            List.of("a", "b").forEach(value -> app.template().send(topic, value).join());
            outage.awaitHit();

            await().until(() -> !app.health("details").contains("stallCount=0"));
            assertThat(app.health("status.code")).isEqualTo("UP");
            assertThat(app.health("details")).contains("spooledRecords=2");
        }
        assertThat(committed(topic)).isEmpty();

        try (var app = boot(properties)) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> app.health("details").contains("spooledRecords=0"));
        }
        assertThat(committed(topic)).containsExactly("a", "b");
    }

    private static BootApp boot(String... properties) {
        return BootApp.withText(kafka.bootstrapServers(), properties);
    }

    private static List<String> committed(String topic) {
        return kafka.readCommitted(topic).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }
}
