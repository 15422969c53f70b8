package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.sandbox.Fault;
import org.junit.jupiter.api.Test;

/** How to settle a record that failed as UNKNOWN while its request is still held up in the network. */
class UnknownOutcomeTest extends OnKafka {
    private WaybillProducer<String, String> producer;
    private Fault late;

    private void leaveARecordInDoubt(boolean idempotent) {
        createTopic(1);
        producer = connectedProducer(
                "enable.idempotence=" + idempotent, "delivery.timeout.ms=4000", "request.timeout.ms=4000");
        late = closeLater(produces().once().holdRequest());
        assertFails(producer.send(record(0, "in doubt"))).as(UNKNOWN);
    }

    @Test
    void itCannotLandAfterALaterRecordOfTheSameProducer() {
        leaveARecordInDoubt(true);
        written(producer.send(record(0, "later")));
        assertThat(stored()).containsExactly("first", "later");

        late.releaseAndAwaitReplies();

        assertThat(stored()).containsExactly("first", "later");
    }

    @Test
    void withoutIdempotenceItCanLandAfterALaterRecordOfTheSameProducer() {
        leaveARecordInDoubt(false);
        written(producer.send(record(0, "later")));
        assertThat(stored()).containsExactly("first", "later");

        late.releaseAndAwaitReplies();

        // A copy of the later record may follow, from an attempt that was held up behind it.
        assertThat(stored()).startsWith("first", "later", "in doubt");
    }

    @Test
    void itCanLandAfterTheRecordsOfAnotherProducer() {
        leaveARecordInDoubt(true);
        producer.close();
        written(producer().send(record(0, "later")));
        assertThat(stored()).containsExactly("first", "later");

        late.releaseAndAwaitReplies();

        assertThat(stored()).containsExactly("first", "later", "in doubt");
    }
}
