package dev.waybill.acceptance.delivery;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.delivery.Health;
import dev.waybill.sandbox.Fault;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.Test;

/** Errors and {@code health()} name what a record was waiting for. */
class DiagnosisTest extends OnKafka {
    private static final String BRIEFLY = "max.block.ms=2000";

    @Test
    void aRefusedConnectionIsNamedWithItsAddress() throws IOException {
        // Bound and not listening, so the port is ours and refuses connections.
        Socket closedPort = closeLater(new Socket());
        closedPort.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        String address = "127.0.0.1:" + closedPort.getLocalPort();

        assertFails(producer(BRIEFLY, "bootstrap.servers=" + address).send(record("value")))
                .with(TimeoutException.class)
                .saying("refused", address);
    }

    @Test
    void anUnknownTopicIsNamed() {
        assertFails(producer(BRIEFLY, "waybill.create.topics=false").send(record("value")))
                .with(TimeoutException.class)
                .saying("unknown topic " + name);
    }

    @Test
    void aPartitionBeyondTheTopicIsNamedWithTheTopicsCount() {
        createTopic(3);
        WaybillProducer<String, String> producer =
                connectedProducer("delivery.timeout.ms=3000", "request.timeout.ms=3000");
        Future<?> buffered = producer.sendAsync(record(7, "value"));

        assertFails(producer.send(record(7, "value")))
                .with(TimeoutException.class)
                .saying("partition 7", " 3");
        assertFails(buffered).as(NOT_WRITTEN).saying("partition 7", " 3");
    }

    @Test
    void anIllegalTopicNameFailsWithoutWaiting() {
        assertFails(producer().send(new ProducerRecord<>("not a topic!", "value")))
                .with(InvalidTopicException.class)
                .as(NOT_WRITTEN)
                .saying("not a topic!");
    }

    @Test
    void healthShowsAStalledPartitionUntilItMovesAgain() {
        createTopic(2);
        WaybillProducer<String, String> producer = connectedProducer();
        Fault silence = closeLater(produces().holdReply());
        Future<RecordMetadata> stalled = producer.send(record(1, "stalled"));

        Health health = await().until(producer::health, now -> !now.stalls().isEmpty());
        assertThat(health.bufferedRecords()).isOne();
        assertThat(health.bufferedBytes()).isPositive();
        assertThat(health.stalls())
                .map(Health.Stall::topic, Health.Stall::partition)
                .containsExactly(tuple(name, 1));
        assertThat(health.stalls().get(0).reason()).contains("broker 1");

        silence.release();
        written(stalled);
        await().untilAsserted(() -> assertThat(producer.health().stalls()).isEmpty());
        assertThat(producer.health().bufferedRecords()).isZero();
    }

    @Test
    void aQuotaSlowsRecordsWithoutTimingOutTheirRequests() {
        createTopic(1);
        limitBytesPerSecond(10_000);
        WaybillProducer<String, String> producer = connectedProducer("request.timeout.ms=2000");
        Fault sent = closeLater(produces().count());
        // The quota is averaged over ten seconds, so this costs a pause of about four.
        written(producer.send(record("x".repeat(140_000))));
        Future<RecordMetadata> paused = producer.send(record("paused"));

        await().untilAsserted(() -> assertThat(producer.health().stalls())
                .singleElement()
                .extracting(Health.Stall::reason)
                .asString()
                .contains("quota"));
        written(paused);
        assertThat(sent.hits()).isEqualTo(2);
    }

    @Test
    void aQuotaIsNamedWhenARecordExpiresBehindIt() {
        createTopic(1);
        limitBytesPerSecond(10_000);
        Producer<String, String> producer = connectedProducer("delivery.timeout.ms=3000", "request.timeout.ms=3000");
        written(producer.send(record("x".repeat(300_000))));

        assertFails(producer.send(record("value")))
                .with(TimeoutException.class)
                .as(NOT_WRITTEN)
                .saying("quota");
    }

    private void limitBytesPerSecond(double rate) {
        ClientQuotaEntity client = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, name));
        ClientQuotaAlteration.Op limit = new ClientQuotaAlteration.Op("producer_byte_rate", rate);
        resultOf(kafka.admin()
                .alterClientQuotas(List.of(new ClientQuotaAlteration(client, List.of(limit))))
                .all());
        // The broker applies changes in order, so once it serves a newer topic it has the quota.
        Topics.create(kafka, 1);
    }
}
