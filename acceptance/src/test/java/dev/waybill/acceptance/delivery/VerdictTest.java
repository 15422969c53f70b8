package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static dev.waybill.delivery.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.FailureAssert;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.delivery.FlushReport;
import dev.waybill.sandbox.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every record gets one verdict, and it is true. */
class VerdictTest extends OnKafka {
    /** Keeps records together in one batch until the flush. */
    private static final String ONE_BATCH = "linger.ms=60000";

    @Test
    void theSameTimeoutTellsARecordThatLandedFromOneThatNeverLeft() {
        createTopic(1);
        WaybillProducer<String, String> producer = connectedProducer(
                "delivery.timeout.ms=3000", "request.timeout.ms=1000", "max.in.flight.requests.per.connection=1");
        Fault silence = closeLater(produces().holdReply());
        Future<?> landed = producer.send(record("landed"));
        silence.awaitHit();
        closeLater(kafka.proxy().client(name).refuse());
        Future<?> neverLeft = producer.send(record("never left"));

        assertFails(landed).with(TimeoutException.class).as(UNKNOWN);
        assertFails(neverLeft).with(TimeoutException.class).as(NOT_WRITTEN).afterAttempts(0);
        assertThat(stored()).containsExactly("first", "landed");
        assertThat(producer.flush(PATIENCE)).isEqualTo(new FlushReport(1, 1, 1, 0));
    }

    @Test
    void doubtSurvivesALaterRefusal() {
        createTopic(1);
        Producer<String, String> producer = connectedProducer();
        Fault silence = closeLater(produces().once().holdReply());
        Future<?> landed = producer.send(record("x".repeat(5000)));
        silence.awaitHit();
        limitBatchesTo(1000);
        produces().cut();

        assertFails(landed).with(RecordTooLargeException.class).as(UNKNOWN).afterAttempts(2);
        written(producer.send(record("next")));
        assertThat(stored()).containsExactly("first", "x".repeat(5000), "next");
    }

    @ParameterizedTest
    @ValueSource(strings = {"retries=0", "enable.idempotence=true"})
    void aRecordWithoutAKeyFailsAloneOnACompactedTopic(String setting) {
        createTopic(1, "cleanup.policy=compact");
        failsAlone(producer(ONE_BATCH, setting), record("no key")).with(InvalidRecordException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"retries=0", "enable.idempotence=true"})
    void aRecordFromTheFarFutureFailsAlone(String setting) {
        createTopic(1);
        long tomorrow = System.currentTimeMillis() + Duration.ofDays(1).toMillis();
        failsAlone(producer(ONE_BATCH, setting), new ProducerRecord<>(name, 0, tomorrow, "key", "early"))
                .with(InvalidTimestampException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"retries=0", "enable.idempotence=true", "compression.type=lz4"})
    void aRecordTooLargeForItsTopicFailsAlone(String setting) {
        createTopic(1, "max.message.bytes=2000");
        String noise =
                new Random(1).ints(5000, 'a', 'z').mapToObj(Character::toString).reduce("", String::concat);
        failsAlone(producer(ONE_BATCH, "batch.size=100000", setting), record(noise))
                .with(RecordTooLargeException.class);
    }

    @Test
    void aRecordTooLargeForARequestIsRefusedOnTheCallersThread() {
        createTopic(1);
        List<Thread> reportedOn = new ArrayList<>();
        Future<?> future = producer("max.request.size=1000")
                .send(record("x".repeat(2000)), (metadata, error) -> reportedOn.add(Thread.currentThread()));

        assertThat(reportedOn).containsExactly(Thread.currentThread());
        assertFails(future)
                .with(RecordTooLargeException.class)
                .as(NOT_WRITTEN)
                .forItsOwnFault(true)
                .saying("max.request.size");
    }

    @Test
    void badRecordsAmongManyBatchesInFlightCostNoGoodOneItsPlace() {
        createTopic(1, "cleanup.policy=compact");
        WaybillProducer<String, String> producer = producer("batch.size=500", "retry.backoff.ms=5");
        List<String> good = new ArrayList<>();
        for (String value : numbered(2000, 20)) {
            boolean bad = value.contains("77");
            producer.send(new ProducerRecord<>(name, bad ? null : value, value));
            if (!bad) {
                good.add(value);
            }
        }

        assertThat(producer.flush(PATIENCE)).isEqualTo(new FlushReport(good.size(), 2000 - good.size(), 0, 0));
        assertThat(stored()).isEqualTo(good);
    }

    @Test
    void batchesAboveTheTopicsLimitAreSplitAndFlushWaitsForThePieces() {
        createTopic(1, "max.message.bytes=2000");
        Producer<String, String> producer = producer("batch.size=50000", ONE_BATCH);
        List<String> values = numbered(2000, 100);
        List<Future<RecordMetadata>> futures =
                values.stream().map(value -> producer.send(record(value))).toList();
        producer.flush();

        assertThat(futures).allMatch(Future::isDone);
        assertThat(futures)
                .map(future -> written(future).offset())
                .isEqualTo(LongStream.range(0, 2000).boxed().toList());
        assertThat(stored()).isEqualTo(values);
    }

    private FailureAssert failsAlone(Producer<String, String> producer, ProducerRecord<String, String> bad) {
        List<String> good = numbered(20, 5);
        List<Future<RecordMetadata>> neighbours = new ArrayList<>();
        good.subList(0, 10).forEach(value -> neighbours.add(producer.send(new ProducerRecord<>(name, value, value))));
        Future<?> refused = producer.send(bad);
        good.subList(10, 20).forEach(value -> neighbours.add(producer.send(new ProducerRecord<>(name, value, value))));
        producer.flush();

        assertThat(neighbours)
                .map(future -> written(future).offset())
                .isEqualTo(LongStream.range(0, 20).boxed().toList());
        assertThat(stored()).isEqualTo(good);
        return assertFails(refused).as(NOT_WRITTEN).forItsOwnFault(true);
    }

    private void limitBatchesTo(int bytes) {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name);
        ConfigEntry limit = new ConfigEntry("max.message.bytes", Integer.toString(bytes));
        resultOf(kafka.admin()
                .incrementalAlterConfigs(Map.of(topic, List.of(new AlterConfigOp(limit, AlterConfigOp.OpType.SET))))
                .all());
        await().until(() -> resultOf(
                        kafka.admin().describeConfigs(List.of(topic)).all())
                .get(topic)
                .get(limit.name())
                .value()
                .equals(limit.value()));
    }
}
