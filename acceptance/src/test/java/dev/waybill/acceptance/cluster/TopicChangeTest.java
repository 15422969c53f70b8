package dev.waybill.acceptance.cluster;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.Audit;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Fault;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

/** Topics that change while a producer writes to them. */
class TopicChangeTest extends OnKafka {
    @Test
    void aRecreatedTopicIsWrittenFromItsStart() {
        createTopic(1);
        Producer<String, String> producer = connectedProducer("waybill.create.topics=false");
        recreateTopic(1);

        assertThat(written(producer.send(record("second life"))).offset()).isZero();
        written(producer.send(record("goes on")));
        assertThat(stored()).containsExactly("second life", "goes on");
    }

    @Test
    void batchesInFlightWhileTheTopicIsRecreatedKeepTheirOrder() {
        createTopic(1);
        Producer<String, String> producer = connectedProducer("waybill.create.topics=false", "batch.size=300");
        Fault late = closeLater(produces().once().holdRequest());
        Audit audit = new Audit(name);
        IntStream.range(0, 100).forEach(i -> audit.send(producer));
        late.awaitHit();
        recreateTopic(1);
        late.release();

        assertThat(audit.reconcile(kafka)).containsOnlyKeys(Audit.Verdict.WRITTEN);
    }

    @Test
    void aRecreatedTopicMayHaveFewerPartitions() {
        createTopic(4);
        Producer<String, String> producer = connectedProducer("waybill.create.topics=false", "metadata.max.age.ms=200");
        written(producer.send(record(3, "first life")));
        recreateTopic(1);
        await().until(() -> producer.partitionsFor(name).size() == 1);

        List<String> values = numbered(20, 1);
        values.forEach(value -> producer.send(new ProducerRecord<>(name, value, value)));
        producer.flush();
        assertThat(stored()).isEqualTo(values);
    }

    @Test
    void aRecordForADeletedTopicExpiresAndSaysWhy() {
        createTopic(1);
        Producer<String, String> producer =
                connectedProducer("waybill.create.topics=false", "delivery.timeout.ms=3000", "request.timeout.ms=3000");
        deleteTopic();

        assertFails(producer.send(record("too late")))
                .with(TimeoutException.class)
                .saying("unknown topic " + name);
    }

    @Test
    void anAddedPartitionIsFoundAsSoonAsARecordNamesIt() {
        createTopic(1);
        WaybillProducer<String, String> producer = connectedProducer();
        Future<RecordMetadata> early = producer.sendAsync(record(1, "sent before it existed"));
        resultOf(kafka.admin()
                .createPartitions(Map.of(name, NewPartitions.increaseTo(3)))
                .all());

        assertThat(written(producer.send(record(2, "sent after"))).partition()).isEqualTo(2);
        assertThat(written(early).partition()).isOne();
    }

    @Test
    void keysSpreadOverAddedPartitionsOnceMetadataHasAged() {
        createTopic(1);
        Producer<String, String> producer = connectedProducer("metadata.max.age.ms=200");
        resultOf(kafka.admin()
                .createPartitions(Map.of(name, NewPartitions.increaseTo(12)))
                .all());

        await().until(() -> written(producer.send(new ProducerRecord<>(name, "foobar", "value")))
                        .partition()
                == 6);
    }

    @Test
    void writingGoesOnAfterAllOfTheProducersRecordsWereDeleted() {
        createTopic(1);
        Producer<String, String> producer = connectedProducer();
        resultOf(kafka.admin()
                .deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(1)))
                .all());

        written(producer.send(record("second")));
        assertThat(stored()).containsExactly("second");
    }

    private void recreateTopic(int partitions) {
        deleteTopic();
        createTopic(partitions);
    }

    private void deleteTopic() {
        resultOf(kafka.admin().deleteTopics(List.of(name)).all());
        // The broker applies changes in order, so once it serves a newer topic it has dropped this one.
        Topics.create(kafka, 1);
    }
}
