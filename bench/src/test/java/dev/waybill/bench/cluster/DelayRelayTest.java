package dev.waybill.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.bench.plan.Destination;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Needs a C compiler. Only lower bounds on time are checked, which hold on a busy machine too. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class DelayRelayTest {
    private static final String TOPIC = "delayed";
    private static final int REQUESTS = 50;
    private static final int IN_FLIGHT = 5;

    @Test
    void theBrokerAdvertisesTheRelaysAndTheyDelayEachRequest(@TempDir Path folder) throws Exception {
        Path relay = folder.resolve("delay-relay");
        ProcessBuilder compile =
                new ProcessBuilder("cc", "-pthread", "-o", relay.toString(), "src/main/c/delay-relay.c");
        assertThat(compile.start().waitFor()).isZero();
        BrokerProcesses processes = new BrokerProcesses(1, Optional.of(relay));
        try (KafkaCluster cluster = new KafkaCluster(processes.brokers(), processes)) {
            cluster.createTopic(TOPIC, 1, false);
            Map<Destination, String> servers = processes.brokers().servers();

            assertThat(millisToSend(servers.get(Destination.ROUND_TRIP)))
                    .isGreaterThanOrEqualTo(REQUESTS / IN_FLIGHT * Destination.ROUND_TRIP_MS);
            assertThat(millisToSend(servers.get(Destination.HELD_REPLIES)))
                    .as("holds that do not overlap")
                    .isGreaterThanOrEqualTo(REQUESTS * Destination.HOLD_MS);
            assertThat(cluster.records(TOPIC)).isEqualTo(2 * (REQUESTS + 1));
        }
    }

    /** Each record is larger than a batch, and so is a request of its own. */
    private static long millisToSend(String address) throws Exception {
        ByteArraySerializer bytes = new ByteArraySerializer();
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(TOPIC, new byte[20_000]);
        try (var producer = new KafkaProducer<>(Map.<String, Object>of("bootstrap.servers", address), bytes, bytes)) {
            Node leader = producer.partitionsFor(TOPIC).get(0).leader();
            assertThat(leader.host() + ":" + leader.port()).isEqualTo(address);
            producer.send(record).get();
            long startNs = System.nanoTime();
            for (int i = 0; i < REQUESTS; i++) {
                producer.send(record);
            }
            producer.flush();
            return (System.nanoTime() - startNs) / 1_000_000;
        }
    }
}
