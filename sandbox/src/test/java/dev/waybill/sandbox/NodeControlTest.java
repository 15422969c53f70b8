package dev.waybill.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.sandbox.Sandbox.State;
import dev.waybill.sandbox.internal.Loopback;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(300)
class NodeControlTest {
    @Test
    void aBrokerHandsOverWhenStoppedAndComesBackWithItsData(@TempDir Path data) throws Exception {
        try (Sandbox kafka = Sandbox.builder().brokers(2).dataDirectory(data).start()) {
            kafka.createTopic("prices", 1, 2);
            int first = kafka.leader("prices", 0);
            int second = 3 - first;
            assertThat(data).isNotEmptyDirectory();

            kafka.pause(first);
            assertThat(kafka.state(first)).isEqualTo(State.PAUSED);
            kafka.stop(first);
            assertThat(kafka.state(first)).isEqualTo(State.STOPPED);
            kafka.awaitInSync("prices", 1);
            assertThat(kafka.leader("prices", 0)).isEqualTo(second);
            write(kafka.bootstrapServers());

            int port = Loopback.claimFreePort();
            kafka.move(first, port);
            kafka.start(first);
            kafka.awaitInSync("prices", 2);
            assertThat(kafka.state(first)).isEqualTo(State.RUNNING);
            write("127.0.0.1:" + port);
            assertThat(kafka.read("prices")).hasSize(2);

            kafka.kill(second);
            assertThat(ProcessHandle.of(kafka.pid(second))).isEmpty();
        }
        assertThat(data).isEmptyDirectory();
    }

    private static void write(String bootstrapServers) throws Exception {
        try (Producer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", bootstrapServers), new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("prices", "42")).get();
        }
    }
}
