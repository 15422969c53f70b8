package dev.waybill.acceptance.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Batches suit the load without tuning, and explicit settings mean what they mean in Kafka. */
class BatchingTest extends OnKafka {
    private static final int MOST_AUTOMATIC_BYTES = 1_045_000;

    @Test
    void batchesGrowToAMegabyteWhereRepliesAreSlow() {
        createTopic(1);
        Fault slowReply = closeLater(produces().once().holdReply());
        Producer<String, String> producer = producer();
        Future<RecordMetadata> first = producer.send(record("first"));
        slowReply.awaitHit();
        assertThat(first).failsWithin(Duration.ofMillis(50));
        slowReply.release();
        written(first);
        sendBacklog(producer, 60_000);

        assertThat(metric(producer, "batch-size-max"))
                .isBetween(MOST_AUTOMATIC_BYTES * 0.9, (double) MOST_AUTOMATIC_BYTES);
    }

    @Test
    void batchesStayWithinTheTopicsLimit() {
        createTopic(1, "max.message.bytes=20000");
        Fault limitRead = closeLater(requests(Api.DESCRIBE_CONFIGS).count());
        Producer<String, String> producer = connectedProducer();
        limitRead.awaitHit();
        written(producer.send(record("answered after the settings")));
        sendBacklog(producer, 5000);

        assertThat(metric(producer, "batch-split-total")).isZero();
        assertThat(metric(producer, "batch-size-max")).isBetween(15_000.0, 20_000.0);
    }

    @ParameterizedTest
    @CsvSource({"all, 5000", "0, 17000"})
    void everythingArrivesWhereTheTopicsLimitCannotBeRead(String acks, int limit) {
        createTopic(1, "max.message.bytes=" + limit);
        Producer<String, String> producer = producer("acks=" + acks, "request.timeout.ms=2000");
        closeLater(requests(Api.DESCRIBE_CONFIGS).dropRequest());
        List<String> values = numbered(5000, 100);
        values.forEach(value -> producer.send(record(value)));
        producer.flush();

        await().until(() -> stored().equals(values));
    }

    @Test
    void anExplicitLingerHoldsRecordsUntilTheFlushOrAFullBatch() {
        createTopic(1);
        Producer<String, String> producer = producer("linger.ms=60000", "batch.size=1000");
        Future<RecordMetadata> lingering = producer.send(record("lingers"));
        assertThat(lingering).failsWithin(Duration.ofMillis(500));
        assertThat(stored()).isEmpty();

        numbered(12, 100).forEach(value -> producer.send(record(value)));
        assertThat(lingering).succeedsWithin(Duration.ofSeconds(30));
        producer.flush();
        assertThat(stored()).hasSize(13);
        assertThat(metric(producer, "batch-size-max")).isLessThanOrEqualTo(1000);
    }

    @Test
    void aCompressedBatchDoesNotCutTheLingerOfOthersShort() {
        createTopic(2);
        Producer<String, String> producer = producer("linger.ms=60000", "batch.size=1000", "compression.type=lz4");
        Future<RecordMetadata> lingering = producer.send(record(0, "lingers"));
        written(producer.send(record(1, "full".repeat(500))));

        assertThat(lingering).failsWithin(Duration.ofMillis(500));
        producer.flush();
        assertThat(stored()).hasSize(2);
    }

    @Test
    void aFlushThatDoesNotWaitStillEndsLingering() {
        createTopic(1);
        Fault noMetadata = closeLater(requests(Api.METADATA).holdReply());
        WaybillProducer<String, String> producer = producer("linger.ms=600000", "delivery.timeout.ms=900000");
        Future<RecordMetadata> unrouted = producer.sendAsync(record("has no partition yet"));
        producer.flush(Duration.ZERO);
        noMetadata.release();
        written(unrouted);

        Future<RecordMetadata> lingering = producer.send(record("lingers"));
        producer.flush(Duration.ZERO);
        written(lingering);
        assertThat(stored()).containsExactly("has no partition yet", "lingers");
    }

    @Test
    void anIdleProducerSendsEachRecordWithoutWaitingForCompany() {
        createTopic(1);
        Producer<String, String> producer = connectedProducer();
        Fault sent = closeLater(produces().count());
        numbered(20, 1).forEach(value -> written(producer.send(record(value))));

        assertThat(sent.hits()).isEqualTo(20);
    }

    @Test
    void aPartitionWithOneSmallRecordTakesAboutAKilobyte() {
        createTopic(50);
        WaybillProducer<String, String> producer = producer("linger.ms=60000");
        IntStream.range(0, 50).forEach(partition -> producer.send(record(partition, "small")));

        long defaultBufferBytes = 32 << 20;
        assertThat(producer.health().bufferedBytes() / 50).isBetween(1L, defaultBufferBytes / 10_000);
    }

    /** Sends while the broker is silent, so that the load does not depend on this machine's speed. */
    private void sendBacklog(Producer<String, String> producer, int count) {
        Fault silence = closeLater(produces().holdReply());
        List<String> values = numbered(count, 100);
        values.forEach(value -> producer.send(record(value)));
        silence.release();
        producer.flush();
        assertThat(stored()).endsWith(values.toArray(String[]::new));
    }
}
