package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static dev.waybill.delivery.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.Audit;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With idempotence a partition sees no duplicate, loss or reordering. */
class ExactlyOnceTest extends OnKafka {
    private static final String[] IMPATIENT = {"delivery.timeout.ms=3000", "request.timeout.ms=3000"};

    @BeforeEach
    void createTopic() {
        createTopic(1, "max.message.bytes=10000");
    }

    @Test
    void aLostAcknowledgementLeavesTwoCopiesWithoutIdempotence() {
        closeLater(produces().once().dropReply());
        written(producer("enable.idempotence=false").send(record("price")));

        assertThat(stored()).containsExactly("price", "price");
    }

    @Test
    void theAuditThatOtherTestsRelyOnFindsSuchADuplicate() {
        closeLater(produces().once().dropReply());
        Audit audit = new Audit(name);
        audit.send(producer("enable.idempotence=false"));

        assertThatThrownBy(() -> audit.reconcile(kafka)).hasMessageContaining("is stored again");
    }

    @Test
    void aLostAcknowledgementLeavesOneCopyWithIdempotence() {
        Fault lost = closeLater(produces().once().dropReply());
        assertThat(written(producer().send(record("price"))).offset()).isZero();

        assertThat(lost.hits()).isOne();
        assertThat(stored()).containsExactly("price");
    }

    @Test
    void fiveBatchesAreInFlightAndAllSurviveACutConnection() {
        Producer<String, String> producer = connectedProducer("batch.size=1");
        Fault sent = closeLater(produces().count());
        Fault silence = closeLater(produces().once().holdReply());
        List<String> values = numbered(20, 10);
        List<Future<RecordMetadata>> futures =
                values.stream().map(value -> producer.send(record(value))).toList();
        silence.awaitHit();
        await().untilAsserted(() -> assertThat(stored()).hasSize(1 + 5));
        assertThat(sent.hits()).isEqualTo(5);

        produces().cut();
        assertThat(futures)
                .map(future -> written(future).offset())
                .isEqualTo(LongStream.rangeClosed(1, 20).boxed().toList());
        assertThat(stored()).hasSize(21).endsWith(values.toArray(String[]::new));
    }

    @Test
    void aRequestThatArrivesAfterItsRetryAddsNothing() {
        Producer<String, String> producer = connectedProducer("request.timeout.ms=1000");
        Fault late = closeLater(produces().once().holdRequest());
        written(producer.send(record("retried")));
        written(producer.send(record("next")));
        late.releaseAndAwaitReplies();

        assertThat(late.hits()).isOne();
        assertThat(stored()).containsExactly("first", "retried", "next");
    }

    @Test
    void aStreamSurvivesLostRequestsAndRepliesInAnyMix() {
        Producer<String, String> producer =
                producer("batch.size=500", "retry.backoff.ms=5", "retry.backoff.max.ms=20", "reconnect.backoff.ms=5");
        Audit audit = new Audit(name);
        Random random = new Random(3);
        for (int round = 0; round < 30; round++) {
            Traffic some = produces().times(1 + random.nextInt(2));
            Fault fault = closeLater(random.nextBoolean() ? some.dropReply() : some.dropRequest());
            IntStream.range(0, 50).forEach(i -> audit.send(producer));
            fault.awaitHit();
            if (random.nextBoolean()) {
                producer.flush();
            }
        }
        assertThat(audit.reconcile(kafka)).isEqualTo(Map.of(Audit.Verdict.WRITTEN, 1500L));
    }

    /** If the next record took the same sequence number, the broker would acknowledge it and drop it. */
    @Test
    void theRecordAfterOneThatLandedUnacknowledgedIsReallyStored() {
        Producer<String, String> producer = connectedProducer(IMPATIENT);
        Fault silence = closeLater(produces().holdReply());
        assertFails(producer.send(record("in doubt"))).as(UNKNOWN);
        silence.release();

        assertThat(written(producer.send(record("next"))).offset()).isEqualTo(2);
        assertThat(stored()).containsExactly("first", "in doubt", "next");
    }

    @Test
    void aRecordInDoubtCannotLandBehindItsSuccessor() {
        Producer<String, String> producer = connectedProducer(IMPATIENT);
        Fault late = closeLater(produces().once().holdRequest());
        assertFails(producer.send(record("in doubt"))).as(UNKNOWN);
        written(producer.send(record("next")));
        late.releaseAndAwaitReplies();

        assertThat(stored()).containsExactly("first", "next");
    }

    @Test
    void stopOnFailureLeavesNoGapBehindARecordThatTheBrokerRefuses() {
        WaybillProducer<String, String> producer = connectedProducer("waybill.stop.on.failure=true");
        Future<?> refused = producer.send(record("x".repeat(20_000)));
        Future<?> behind = producer.send(record("behind"));

        assertFails(refused).with(RecordTooLargeException.class).as(NOT_WRITTEN);
        assertFails(behind).as(NOT_WRITTEN).forItsOwnFault(false);
        assertFails(producer.send(record("later"))).as(NOT_WRITTEN).saying("waybill.stop.on.failure");
        assertThat(stored()).containsExactly("first");
    }

    @Test
    void stopOnFailureCountsALocalFailureAndSparesOtherPartitions() {
        String topic = Topics.create(kafka, 2);
        WaybillProducer<String, String> producer = producer("waybill.stop.on.failure=true", "max.request.size=1000");
        Future<RecordMetadata> before = producer.send(new ProducerRecord<>(topic, 0, null, "before"));
        assertFails(producer.send(new ProducerRecord<>(topic, 0, null, "x".repeat(2000))))
                .as(NOT_WRITTEN);

        assertFails(producer.sendAsync(new ProducerRecord<>(topic, 0, null, "behind")))
                .as(NOT_WRITTEN);
        written(producer.send(new ProducerRecord<>(topic, 1, null, "elsewhere")));
        written(before);
        assertThat(Topics.values(kafka.read(topic))).containsExactly("before", "elsewhere");
    }

    @Test
    void stopOnFailureKeepsOneBatchInFlight() {
        WaybillProducer<String, String> producer = connectedProducer("waybill.stop.on.failure=true", "batch.size=1");
        Fault sent = closeLater(produces().count());
        Fault silence = closeLater(produces().holdReply());
        numbered(5, 1).forEach(value -> producer.send(record(value)));
        silence.awaitHit();

        assertThat(producer.flush(Duration.ofMillis(300)).pending()).isEqualTo(5);
        assertThat(sent.hits()).isOne();
    }

    @Test
    void stopOnFailureNeedsIdempotence() {
        assertThatThrownBy(() -> producer("waybill.stop.on.failure=true", "enable.idempotence=false"))
                .hasStackTraceContaining("needs idempotence");
    }
}
