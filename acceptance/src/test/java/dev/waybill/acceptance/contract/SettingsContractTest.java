package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each key is judged by what the broker or the proxy sees. A wait is checked only from below, which load cannot fail. */
@SuppressWarnings("try") // A fault acts for the length of its block without being named in it.
class SettingsContractTest extends Contract {
    @Test
    void acksZeroHearsNoOffset() throws Exception {
        assertThat(producer("acks", "0").send(record("a")).get().hasOffset()).isFalse();
        eventually().until(() -> stored().equals(List.of("a")));
    }

    @ParameterizedTest
    @CsvSource({"enable.idempotence, true, 1", "enable.idempotence, false, 2", "acks, 1, 2"})
    void idempotenceDecidesWhatALostAcknowledgementCosts(String key, String value, int copies) throws Exception {
        var producer = producer(key, value);
        try (Fault unused = requests(Api.PRODUCE).once().dropReply()) {
            producer.send(record("a")).get();
        }

        assertThat(stored()).hasSize(copies);
        assertThat(metric(producer, "record-retry-total")).isOne();
    }

    @Test
    void retriesAreCountedAndSpaced() {
        var producer = warmProducer("retries", 2, "retry.backoff.ms", 400, "retry.backoff.max.ms", 400);
        long start = System.nanoTime();
        try (Fault dropped = requests(Api.PRODUCE).dropRequest()) {
            assertThat(failureOf(producer.send(record("a")))).isInstanceOf(NetworkException.class);
            assertThat(dropped.hits()).isEqualTo(3);
        }
        assertThat(since(start)).isGreaterThan(Duration.ofMillis(600));
    }

    @Test
    void anUnansweredRequestIsRepeatedAfterTheRequestTimeout() throws Exception {
        var producer = warmProducer("request.timeout.ms", 1000);
        long start = System.nanoTime();
        try (Fault unused = requests(Api.PRODUCE).once().holdReply()) {
            producer.send(record("a")).get(25, TimeUnit.SECONDS);
        }

        assertThat(since(start)).isGreaterThan(Duration.ofMillis(990));
        assertThat(stored()).containsExactly("a");
    }

    @Test
    void aRecordLingers() throws Exception {
        var producer = warmProducer("linger.ms", 400);
        long start = System.nanoTime();

        producer.send(record("a")).get();

        assertThat(since(start)).isGreaterThan(Duration.ofMillis(390));
    }

    @Test
    void aFullBatchDoesNotLinger() throws Exception {
        var producer = producer("linger.ms", LONG_LINGER_MS, "batch.size", 4000);
        Future<RecordMetadata> first = producer.send(record("x".repeat(100)));
        IntStream.range(0, 200).forEach(i -> producer.send(record("x".repeat(100))));

        first.get();
        producer.flush();

        assertThat(metric(producer, "batch-size-max")).isBetween(3500.0, 4000.0);
    }

    @Test
    void requestsStayWithinTheirSize() {
        var producer = producer("linger.ms", LONG_LINGER_MS, "batch.size", 100_000, "max.request.size", 50_000);

        IntStream.range(0, 3).forEach(i -> producer.send(new ProducerRecord<>(topic(), i, "k", "x".repeat(30_000))));
        producer.flush();

        assertThat(metric(producer, "request-size-max")).isBetween(30_000.0, 50_000.0);
    }

    @Test
    void requestsInFlightAreLimited() throws Exception {
        var producer =
                producer("max.in.flight.requests.per.connection", 2, "batch.size", 100, "max.request.size", 1000);
        producer.send(record("first")).get();
        eventually().until(() -> metric(producer, "requests-in-flight") == 0);

        try (Fault unused = requests(Api.PRODUCE).holdReply()) {
            IntStream.range(0, 10).forEach(i -> producer.send(record("x".repeat(600))));

            eventually().during(Duration.ofMillis(200)).until(() -> metric(producer, "requests-in-flight") == 2);
        }
    }

    @ParameterizedTest
    @CsvSource({"gzip, 1, 9", "lz4, 9, 17", "zstd, -5, 9"})
    void aHigherCompressionLevelSendsFewerBytes(String codec, int low, int high) {
        var random = new Random(1);
        String text =
                random.ints(20_000, 0, 300).mapToObj(word -> "word" + word).collect(Collectors.joining(" "));

        assertThat(bytesSent(codec, high, text)).isLessThan(0.95 * bytesSent(codec, low, text));
        assertThat(stored()).containsExactly(text, text);
    }

    @Test
    void metadataIsRefreshedWhenItAges() throws Exception {
        var producer = warmProducer("metadata.max.age.ms", 100);

        kafka().admin()
                .createPartitions(Map.of(topic(), NewPartitions.increaseTo(5)))
                .all()
                .get();

        eventually().until(() -> producer.partitionsFor(topic()).size() == 5);
    }

    @Test
    void anIdleTopicIsForgotten() throws Exception {
        var producer = producer("metadata.max.idle.ms", 5000, "metadata.max.age.ms", 500, "max.block.ms", 2000);
        var record = record("a");
        eventually().ignoreExceptions().until(() -> producer.send(record).get().hasOffset());

        // Only a producer that has forgotten the topic needs the metadata that it can no longer get.
        eventually()
                .pollDelay(Duration.ofMillis(6500))
                .pollInterval(Duration.ofMillis(6500))
                .until(() -> {
                    try (Fault unused = requests(Api.METADATA).holdRequest()) {
                        return catchThrowable(() -> producer.partitionsFor(topic())) instanceof TimeoutException;
                    }
                });
    }

    @Test
    void anIdleConnectionIsClosedAndOpenedAgain() throws Exception {
        var producer = producer("connections.max.idle.ms", 1000, "metadata.max.age.ms", 600_000);
        producer.send(record("a")).get();

        eventually().until(() -> {
            // KafkaProducer looks at its connections only when something wakes it.
            producer.flush();
            return metric(producer, "connection-close-total") >= 2;
        });

        assertThat(producer.send(record("b")).get().offset()).isOne();
    }

    @Test
    void reconnectingBacksOff() throws Exception {
        var producer = producer("reconnect.backoff.ms", 800, "metadata.recovery.strategy", "none");
        producer.send(record("a")).get();
        long start = System.nanoTime();

        try (Fault unused = requests(Api.PRODUCE).times(2).dropRequest()) {
            producer.send(record("b")).get();
        }

        assertThat(since(start)).isGreaterThan(Duration.ofMillis(600));
    }

    private double bytesSent(String codec, int level, String text) {
        var producer = producer("compression.type", codec, "compression." + codec + ".level", level);
        producer.send(record(text));
        producer.flush();
        return metric(producer, "producer-topic-metrics", "byte-total");
    }

    private static Duration since(long startNs) {
        return Duration.ofNanos(System.nanoTime() - startNs);
    }
}
