package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.sandbox.Fault;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.NetworkException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An acknowledgement means what {@code acks} says. */
class AcknowledgementTest extends OnKafka {
    @BeforeEach
    void createTopic() {
        createTopic(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "all", "-1"})
    void successWaitsForTheBrokerAndGivesTheOffset(String acks) {
        Producer<String, String> producer = connectedProducer("acks=" + acks);
        Fault silence = closeLater(produces().holdReply());
        Future<RecordMetadata> second = producer.send(record("second"));
        silence.awaitHit();
        assertThat(stored()).containsExactly("first", "second");
        assertThat(second).isNotDone();

        silence.release();
        assertThat(written(second).offset()).isOne();
    }

    @Test
    void withAcksZeroSuccessMeansOnlyThatTheSocketTookTheRecord() {
        Fault onItsWay = closeLater(produces().holdRequest());
        assertThat(written(producer("acks=0").send(record("unconfirmed"))).offset())
                .isEqualTo(-1);
        assertThat(stored()).isEmpty();

        onItsWay.release();
        await().untilAsserted(() -> assertThat(stored()).containsExactly("unconfirmed"));
    }

    @Test
    void withAcksZeroCloseStillSendsEverything() {
        Producer<String, String> producer = producer("acks=0");
        List<String> values = numbered(20_000, 100);
        values.forEach(value -> producer.send(record(value)));
        producer.close();

        await().until(() -> stored().equals(values));
    }

    @Test
    void aConnectionThatWasClosedAsIdleCostsNoAttempt() {
        Producer<String, String> producer = connectedProducer("retries=0", "connections.max.idle.ms=1000");
        await().until(() -> metric(producer, "connection-count") == 0);

        assertThat(written(producer.send(record("second"))).offset()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aRecordGetsOneAttemptMoreThanItsRetries(int retries) {
        Fault lost = closeLater(produces().dropRequest());

        DeliveryFailure failure = assertFails(producer("retries=" + retries).send(record("lost")))
                .with(NetworkException.class)
                .as(UNKNOWN)
                .afterAttempts(retries + 1)
                .forItsOwnFault(false)
                .failure();
        assertThat(failure.broker()).hasValue(1);
        assertThat(lost.hits()).isEqualTo(retries + 1);
    }
}
