package dev.waybill.acceptance.cluster;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.acceptance.support.ImitatedServer.EVENT_HUBS_REQUEST_BYTES;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.acceptance.support.ImitatedServer;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.UnsupportedCompressionTypeException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A real broker that is made to offer only the versions of an older or another server. */
class OlderVersionsTest extends OnKafka {
    @ParameterizedTest
    @EnumSource
    void recordsArriveOnceThroughALostReply(ImitatedServer server) {
        imitate(server);
        createTopic(1);
        List<String> values = numbered(300, 20);
        Producer<String, String> plain = producer("enable.idempotence=false", "acks=1");
        assertThat(written(plain.send(record(values.get(0)))).offset()).isZero();

        Fault lost = closeLater(produces().once().dropReply());
        Producer<String, String> idempotent = producer("compression.type=lz4");
        values.subList(1, values.size()).forEach(value -> idempotent.send(record(value)));
        idempotent.flush();

        assertThat(lost.hits()).isOne();
        assertThat(stored()).isEqualTo(values);
    }

    @ParameterizedTest
    @EnumSource
    void aBadRecordFailsAloneThoughTheBrokerDoesNotNameIt(ImitatedServer server) {
        imitate(server);
        createTopic(1, "cleanup.policy=compact");
        Producer<String, String> producer = producer("linger.ms=60000", "retries=1");

        List<Future<RecordMetadata>> results = IntStream.range(0, 6)
                .mapToObj(i -> producer.send(new ProducerRecord<>(name, i == 4 ? null : "key " + i, "value " + i)))
                .toList();
        producer.flush();

        assertFails(results.get(4))
                .with(InvalidRecordException.class)
                .as(NOT_WRITTEN)
                .forItsOwnFault(true);
        assertThat(stored()).containsExactly("value 0", "value 1", "value 2", "value 3", "value 5");
    }

    @ParameterizedTest
    @EnumSource
    void transactionsGoOnAfterAFailedRecordAndAnUnansweredCommit(ImitatedServer server) {
        imitate(server);
        createTopic(1, "max.message.bytes=10000");
        Producer<String, String> producer = transactional();
        producer.beginTransaction();
        written(producer.send(record("aborted")));
        assertFails(producer.send(record("x".repeat(20_000)))).as(NOT_WRITTEN);
        producer.abortTransaction();

        producer.beginTransaction();
        producer.send(record("first"));
        producer.sendOffsetsToTransaction(offsets(), group(-1, ""));
        Fault lost = closeLater(requests(Api.END_TXN).once().dropReply());
        producer.commitTransaction();
        producer.beginTransaction();
        producer.send(record("second"));
        producer.commitTransaction();

        assertThat(lost.hits()).isOne();
        assertThat(Topics.values(kafka.readCommitted(name))).containsExactly("first", "second");
        assertThat(resultOf(kafka.admin().listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata()))
                .isEqualTo(offsets());
    }

    @Test
    void aProducerThatRaisesItsEpochPastASuccessorStops() {
        imitate(ImitatedServer.OLDEST);
        createTopic(1, "max.message.bytes=10000");
        Producer<String, String> zombie = transactional();
        zombie.beginTransaction();
        assertFails(zombie.send(record("x".repeat(20_000))));
        Fault raising = closeLater(requests(Api.INIT_PRODUCER_ID).once().holdRequest());
        zombie.abortTransaction();
        raising.awaitHit();
        zombie.beginTransaction();
        Future<RecordMetadata> late = zombie.send(record("zombie"));

        transactional();
        raising.release();

        assertFails(late).with(ProducerFencedException.class).as(NOT_WRITTEN);
        assertThat(stored()).isEmpty();
    }

    @Test
    void groupMembershipIsNeverLeftOutOfAnOffsetCommit() {
        imitate(ImitatedServer.OLDEST);
        createTopic(1);
        Producer<String, String> producer = transactional();
        producer.beginTransaction();

        assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offsets(), group(3, "member")))
                .isInstanceOf(UnsupportedVersionException.class)
                .hasMessageContaining("Kafka 2.5");
        assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
    }

    @Test
    void requestsStayUnderTheLimitOfEventHubs() {
        Fault tooLarge = closeLater(produces().dropRequestOver(EVENT_HUBS_REQUEST_BYTES));
        imitate(ImitatedServer.EVENT_HUBS);

        assertThat(largestRequestOfABacklog())
                .isBetween(EVENT_HUBS_REQUEST_BYTES * 0.7, (double) EVENT_HUBS_REQUEST_BYTES);
        assertThat(tooLarge.hits()).isZero();
    }

    @Test
    void requestsToApacheKafkaAreNotHeldToThatLimit() {
        assertThat(largestRequestOfABacklog()).isGreaterThan(1.3 * EVENT_HUBS_REQUEST_BYTES);
    }

    @Test
    void zstdNeedsProduce7() {
        imitate(ImitatedServer.OLDEST);
        createTopic(1);

        assertFails(producer("compression.type=zstd").send(record("value")))
                .with(UnsupportedCompressionTypeException.class)
                .as(NOT_WRITTEN)
                .saying("compression.type");
    }

    @Test
    void aServerWithoutProducerIdsFailsRecordsAtOnceAndNamesTheSetting() {
        closeLater(requests(Api.INIT_PRODUCER_ID).capVersion(-1));
        createTopic(1);

        assertFails(producer().send(record("refused")))
                .with(UnsupportedVersionException.class)
                .as(NOT_WRITTEN)
                .saying("enable.idempotence=false");
        written(producer("enable.idempotence=false").send(record("written")));
        assertThat(stored()).containsExactly("written");
    }

    @ParameterizedTest
    @ValueSource(strings = {"FIND_COORDINATOR", "INIT_PRODUCER_ID"})
    void aServerWithoutTransactionsSaysSo(Api missing) {
        closeLater(requests(missing).capVersion(-1));

        assertThatThrownBy(this::transactional).hasMessageContaining("does not support transactions");
    }

    @Test
    void aServerThatCannotBeToldNotToCreateATopicIsNotAsked() {
        imitate(ImitatedServer.OLDEST);

        assertFails(producer("waybill.create.topics=false").send(record("value")))
                .with(UnsupportedVersionException.class)
                .as(NOT_WRITTEN)
                .saying("waybill.create.topics");
    }

    /** Leaves eight batches of 200 KB waiting, and flushes them together. */
    private double largestRequestOfABacklog() {
        createTopic(8);
        Producer<String, String> producer = producer("linger.ms=60000");
        List<String> values = numbered(8 * 20, 10_000);
        IntStream.range(0, values.size()).forEach(i -> producer.send(record(i % 8, values.get(i))));
        producer.flush();
        assertThat(stored()).hasSameSizeAs(values);
        return (Double) producer.metrics()
                .get(new MetricName("request-size-max", "producer-metrics", "", Map.of("client-id", name)))
                .metricValue();
    }

    private void imitate(ImitatedServer server) {
        closeLater(server.imitateTo(kafka.proxy().client(name)));
    }

    private Producer<String, String> transactional() {
        Producer<String, String> producer = producer("transactional.id=" + name);
        producer.initTransactions();
        return producer;
    }

    private Map<TopicPartition, OffsetAndMetadata> offsets() {
        return Map.of(new TopicPartition(name, 0), new OffsetAndMetadata(5, "note"));
    }

    @SuppressWarnings("removal") // There is no consumer here to hand out a membership.
    private ConsumerGroupMetadata group(int generation, String member) {
        return new ConsumerGroupMetadata(name, generation, member, Optional.empty());
    }
}
