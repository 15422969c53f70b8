package dev.waybill.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.SandboxExtension;
import dev.waybill.sandbox.TestTopic;
import io.micronaut.configuration.kafka.annotation.KafkaClient;
import io.micronaut.configuration.kafka.annotation.Topic;
import io.micronaut.context.ApplicationContext;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@Timeout(120)
@ExtendWith(SandboxExtension.class)
class MicronautTest {
    @KafkaClient
    interface Orders {
        void send(@Topic String topic, String value);
    }

    @Test
    void aKafkaClientWritesThroughWaybill(Sandbox kafka, @TestTopic String topic) {
        Throwable refusal;
        try (ApplicationContext app = ApplicationContext.builder()
                .deduceEnvironment(false)
                .deduceCloudEnvironment(false)
                .properties(Map.of("kafka.bootstrap.servers", kafka.bootstrapServers()))
                .start()) {
            Orders orders = app.getBean(Orders.class);
            List.of("a", "b", "c").forEach(value -> orders.send(topic, value));
            refusal = catchThrowable(() -> orders.send(topic, "x".repeat(2_000_000)));
        }

        assertThat(DeliveryFailure.of(refusal).map(DeliveryFailure::recordRefused))
                .contains(true);
        assertThat(kafka.read(topic))
                .extracting(record -> new String(record.value(), UTF_8))
                .containsExactly("a", "b", "c");
    }
}
