package dev.waybill.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ExactlyOnceTest {
    private static final int KEYS = 10;
    private static final int ROUNDS = 100;

    @AutoClose
    private final Sandbox kafka = Sandbox.builder().proxied().start();

    @Test
    void countsAreExactAcrossALostAcknowledgement(@TempDir Path state) {
        assertExactCounts(state, () -> {
            try (Fault lost = kafka.proxy().api(Api.PRODUCE).once().dropReply()) {
                click();
                lost.awaitHit();
            }
        });
    }

    @Test
    @Tag("slow")
    void countsAreExactAcrossABrokerCrash(@TempDir Path state) {
        assertExactCounts(state, () -> {
            // The broker dies with a transaction open, and with records written that it has not acknowledged.
            try (Fault held = kafka.proxy().api(Api.PRODUCE).holdReply()) {
                click();
                held.awaitHit();
                kafka.kill(1);
            }
            kafka.start(1);
        });
    }

    /** Counts three rounds of clicks, of which the caller sends the second. */
    private void assertExactCounts(Path state, Runnable clickUnderFault) {
        kafka.createTopic("clicks", 2, 1);
        kafka.createTopic("counts", 2, 1);
        try (var streams = counter(state)) {
            streams.start();
            click();
            awaitCounts(ROUNDS);
            assertThat(streams.metrics().keySet())
                    .as("Streams runs on Waybill")
                    .anyMatch(name -> name.name().equals("record-written-total"));

            clickUnderFault.run();
            click();
            awaitCounts(3 * ROUNDS);
        }

        List<Long> everyStep = LongStream.rangeClosed(1, 3 * ROUNDS).boxed().toList();
        assertThat(counts())
                .hasSize(KEYS)
                .allSatisfy((key, steps) -> assertThat(steps).isEqualTo(everyStep));
    }

    /** Emits every step of each key's count, so a lost or repeated record shows. */
    private KafkaStreams counter(Path state) {
        var builder = new StreamsBuilder();
        builder.stream("clicks", Consumed.with(Serdes.String(), Serdes.String()))
                .groupByKey()
                .count(Materialized.<String, Long>as(Stores.inMemoryKeyValueStore("counts"))
                        .withCachingDisabled())
                .toStream()
                .to("counts", Produced.with(Serdes.String(), Serdes.Long()));
        var config = new Properties();
        config.setProperty("application.id", "counter");
        config.setProperty("bootstrap.servers", kafka.bootstrapServers());
        config.setProperty("processing.guarantee", "exactly_once_v2");
        config.setProperty("state.dir", state.toString());
        config.setProperty("default.client.supplier", WaybillClientSupplier.class.getName());
        return new KafkaStreams(builder.build(), config);
    }

    private void click() {
        Map<String, Object> config = Map.of("bootstrap.servers", kafka.directBootstrapServers());
        try (var clicks = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            for (int i = 0; i < KEYS * ROUNDS; i++) {
                clicks.send(new ProducerRecord<>("clicks", "page-" + i % KEYS, "click"));
            }
        }
    }

    private void awaitCounts(long count) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> counts().values().stream()
                                .filter(steps -> steps.contains(count))
                                .count()
                        == KEYS);
    }

    private Map<String, List<Long>> counts() {
        var counts = new HashMap<String, List<Long>>();
        for (ConsumerRecord<byte[], byte[]> record : kafka.readCommitted("counts")) {
            counts.computeIfAbsent(new String(record.key(), UTF_8), key -> new ArrayList<>())
                    .add(ByteBuffer.wrap(record.value()).getLong());
        }
        return counts;
    }
}
