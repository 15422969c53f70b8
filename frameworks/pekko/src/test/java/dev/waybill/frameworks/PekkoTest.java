package dev.waybill.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.SandboxExtension;
import dev.waybill.sandbox.TestTopic;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.kafka.ProducerSettings;
import org.apache.pekko.kafka.javadsl.Producer;
import org.apache.pekko.stream.javadsl.Source;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@Timeout(120)
@ExtendWith(SandboxExtension.class)
class PekkoTest {
    @AutoClose("terminate")
    private final ActorSystem system = ActorSystem.create();

    @Test
    void aSinkWritesThroughWaybill(Sandbox kafka, @TestTopic String topic) {
        ProducerSettings<String, String> usual = ProducerSettings.create(
                        system, new StringSerializer(), new StringSerializer())
                .withBootstrapServers(kafka.bootstrapServers());
        ProducerSettings<String, String> settings = usual.withProducerFactory(given -> new WaybillProducer<>(
                given.getProperties(),
                given.keySerializerOpt().get(),
                given.valueSerializerOpt().get()));

        write(settings, topic, List.of("a", "b", "c"));
        Throwable refusal = catchThrowable(() -> write(settings, topic, List.of("x".repeat(2_000_000))));

        assertThat(DeliveryFailure.of(refusal).map(DeliveryFailure::recordRefused))
                .contains(true);
        assertThat(kafka.read(topic))
                .extracting(record -> new String(record.value(), UTF_8))
                .containsExactly("a", "b", "c");
    }

    private void write(ProducerSettings<String, String> settings, String topic, List<String> values) {
        Source.from(values)
                .map(value -> new ProducerRecord<String, String>(topic, value))
                .runWith(Producer.plainSink(settings), system)
                .toCompletableFuture()
                .join();
    }
}
