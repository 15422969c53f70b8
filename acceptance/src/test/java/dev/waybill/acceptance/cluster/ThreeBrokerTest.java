package dev.waybill.acceptance.cluster;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.Audit;
import dev.waybill.acceptance.support.Clusters;
import dev.waybill.acceptance.support.LogCapture;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What needs replicas or several leaders, but harms no broker. */
class ThreeBrokerTest extends OnKafka {
    ThreeBrokerTest() {
        super(Clusters.three());
    }

    @Test
    void aReplicatedTopicThatOneCopyCanAcknowledgeIsWarnedAboutOnce() {
        LogCapture log = closeLater(LogCapture.start());
        String safe = Topics.create(kafka, 1, Map.of("min.insync.replicas", "2"));
        createTopic(3, "min.insync.replicas=1");
        Fault refreshes = closeLater(requests(Api.METADATA).count());
        Producer<String, String> producer = producer("metadata.max.age.ms=100");
        written(producer.send(new ProducerRecord<>(safe, "value")));
        written(producer.send(record("value")));

        await().until(() -> log.warnings(name).stream().anyMatch(line -> line.contains("min.insync.replicas")));
        refreshes.awaitHits(refreshes.hits() + 5);
        assertThat(log.warnings("min.insync.replicas"))
                .filteredOn(line -> line.contains(name))
                .hasSize(1);
        assertThat(log.warnings(safe)).noneMatch(line -> line.contains("min.insync.replicas"));
    }

    @Test
    void aMinimumAboveTheReplicaCountIsWarnedAbout() {
        LogCapture log = closeLater(LogCapture.start());
        kafka.createTopic(name, 1, 1, Map.of("min.insync.replicas", "2"));
        written(producer().send(record("one copy is enough for the broker")));

        await().untilAsserted(
                        () -> assertThat(log.warnings(name)).anyMatch(line -> line.contains("min.insync.replicas")));
    }

    @Test
    void minCopiesAdmitsOnlyTopicsThatGuaranteeThem() {
        String lowMinimum = Topics.create(kafka, 1, Map.of("min.insync.replicas", "1"));
        String oneReplica = Topics.uniqueName("topic");
        kafka.createTopic(oneReplica, 1, 1, Map.of("min.insync.replicas", "2"));
        createTopic(1, "min.insync.replicas=2");
        Producer<String, String> producer = producer("waybill.min.copies=2");

        written(producer.send(record("safe")));
        assertFails(producer.send(new ProducerRecord<>(lowMinimum, "unsafe")))
                .as(NOT_WRITTEN)
                .saying("min.insync.replicas");
        assertFails(producer.send(new ProducerRecord<>(oneReplica, "unsafe")))
                .as(NOT_WRITTEN)
                .saying("replica");
        assertThat(kafka.read(lowMinimum)).isEmpty();
        assertThat(kafka.read(oneReplica)).isEmpty();
    }

    @Test
    void minCopiesAdmitsNothingWhileTheSettingsCannotBeRead() {
        createTopic(1, "min.insync.replicas=2");
        closeLater(requests(Api.DESCRIBE_CONFIGS).dropRequest());

        assertFails(producer("waybill.min.copies=2", "delivery.timeout.ms=3000", "request.timeout.ms=1000")
                        .send(record("unchecked")))
                .as(NOT_WRITTEN)
                .saying("waybill.min.copies");
        assertThat(stored()).isEmpty();
    }

    @Test
    void aSickBrokerDoesNotTakeTheRoomOfHealthyPartitions() {
        createTopic(3);
        WaybillProducer<String, String> producer = connectedProducer("buffer.memory=1000000");
        Fault sick = closeLater(produces().broker(kafka.leader(name, 0)).holdRequest());
        String value = "x".repeat(1000);
        long accepted = Stream.generate(() -> producer.sendAsync(record(0, value)))
                .limit(2000)
                .takeWhile(future -> !future.isCompletedExceptionally())
                .count();
        assertThat(accepted).isBetween(100L, 1000L);

        List<Future<RecordMetadata>> healthy = IntStream.range(0, 3000)
                .mapToObj(i -> producer.send(record(1 + i % 2, value)))
                .toList();
        healthy.forEach(OnKafka::written);
        assertThat(producer.health().bufferedBytes()).isLessThanOrEqualTo(1_000_000);

        sick.release();
        producer.flush();
        assertThat(kafka.read(name))
                .filteredOn(record -> record.partition() == 0)
                .hasSize(1 + (int) accepted);
    }

    @Test
    void aPartitionThatMovesFromBrokerToBrokerLosesAndRepeatsNothing() {
        kafka.createTopic(name, 1, 1);
        Producer<String, String> producer = producer("batch.size=1000");
        Audit audit = new Audit(name);
        int leader = kafka.leader(name, 0);
        for (int move = 0; move < 3; move++) {
            leader = leader % 3 + 1;
            Fault arrived = closeLater(produces().broker(leader).count());
            moveTo(leader);
            await().until(() -> {
                IntStream.range(0, 30).forEach(i -> audit.send(producer));
                return arrived.hits() > 2;
            });
        }
        assertThat(audit.reconcile(kafka)).containsOnlyKeys(Audit.Verdict.WRITTEN);
    }

    /** The new topic's leader epoch starts again at 0, which would otherwise pass for stale metadata. */
    @Test
    void aTopicRecreatedOnAnotherBrokerIsFollowedThere() {
        kafka.createTopic(name, 1, 1);
        int old = kafka.leader(name, 0) % 3 + 1;
        moveTo(old);
        await().until(() -> kafka.leader(name, 0) == old);
        Producer<String, String> producer = connectedProducer("waybill.create.topics=false");

        resultOf(kafka.admin().deleteTopics(List.of(name)).all());
        resultOf(kafka.admin()
                .createTopics(List.of(new NewTopic(name, Map.of(0, List.of(old % 3 + 1)))))
                .all());
        // Brokers apply changes in order, so once all serve a newer topic the old one is gone.
        Topics.create(kafka, 3);

        assertThat(written(producer.send(record("second life"))).offset()).isZero();
        assertThat(stored()).containsExactly("second life");
    }

    @Test
    void withAcksZeroAClosedConnectionLeadsToTheNewLeader() {
        kafka.createTopic(name, 1, 1);
        Producer<String, String> producer = connectedProducer("acks=0");
        int next = kafka.leader(name, 0) % 3 + 1;
        Fault arrived = closeLater(produces().broker(next).count());
        moveTo(next);

        await().untilAsserted(() -> {
            written(producer.send(record("probe")));
            assertThat(arrived.hits()).isPositive();
        });
    }

    private void moveTo(int broker) {
        NewPartitionReassignment replicas = new NewPartitionReassignment(List.of(broker));
        resultOf(kafka.admin()
                .alterPartitionReassignments(Map.of(new TopicPartition(name, 0), Optional.of(replicas)))
                .all());
    }
}
