package dev.waybill.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.SandboxExtension;
import dev.waybill.sandbox.TestTopic;
import io.vertx.core.Vertx;
import io.vertx.kafka.client.producer.KafkaProducer;
import io.vertx.kafka.client.producer.KafkaProducerRecord;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@Timeout(120)
@ExtendWith(SandboxExtension.class)
class VertxTest {
    @AutoClose
    private final Vertx vertx = Vertx.vertx();

    @Test
    void theClientWritesThroughWaybill(Sandbox kafka, @TestTopic String topic) {
        Map<String, Object> config = kafka.clientConfig();
        KafkaProducer<String, String> producer = KafkaProducer.create(
                vertx, new WaybillProducer<>(config, new StringSerializer(), new StringSerializer()));

        List.of("a", "b", "c").forEach(value -> producer.send(KafkaProducerRecord.create(topic, value)));
        Throwable refusal = catchThrowable(() -> producer.send(KafkaProducerRecord.create(topic, "x".repeat(2_000_000)))
                .await());
        producer.close().await();

        assertThat(DeliveryFailure.of(refusal).map(DeliveryFailure::recordRefused))
                .contains(true);
        assertThat(kafka.read(topic))
                .extracting(record -> new String(record.value(), UTF_8))
                .containsExactly("a", "b", "c");
    }
}
