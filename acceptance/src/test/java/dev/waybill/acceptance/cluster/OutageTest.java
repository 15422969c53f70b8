package dev.waybill.acceptance.cluster;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.support.Clusters;
import dev.waybill.acceptance.support.FailureAssert;
import dev.waybill.acceptance.support.LogCapture;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Stopwatch;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.sandbox.internal.Loopback;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Brokers that go away. Stopping and starting them is slow, so one test follows an outage from end to end. */
@Isolated("It disturbs the shared brokers, and checks time limits")
class OutageTest extends OnKafka {
    OutageTest() {
        super(Clusters.three());
    }

    @Test
    void aFrozenFollowerHoldsUpAcksAllAndNotAcksOne() {
        createTopicOn(name, List.of(1, 2, 3), "2");
        Producer<String, String> all = connectedProducer();
        Producer<String, String> one = connectedProducer("acks=1", "client.id=other-" + name);

        Stopwatch frozen = Stopwatch.start();
        kafka.pause(3);
        written(one.send(record("the leader has it")));
        // The follower stays in sync for the 4 s of its session, less the time since its last heartbeat.
        frozen.assertWithin(2000);
        written(all.send(record("the others have it")));
        assertThat(frozen.elapsedMs()).isGreaterThan(2000);

        kafka.resume(3);
        kafka.awaitInSync(name, 3);
    }

    @Test
    void writesSurviveOneBrokerOfThreeAndAreRefusedWithTwoDown() {
        // Broker 2 leads from the first stop on. One elected below the minimum might hide the last record from readers.
        createTopicOn(name, List.of(1, 2, 3), "2");
        String unreplicated = Topics.uniqueName("topic");
        createTopicOn(unreplicated, List.of(3), "1");
        Producer<String, String> producer = connectedProducer("metadata.recovery.strategy=none");
        written(producer.send(new ProducerRecord<>(unreplicated, "at the old address")));

        kafka.stop(1);
        written(producer.send(record("one down")));

        kafka.stop(3);
        kafka.awaitInSync(name, 1);
        eachRetryIsWarnedAboutUntilNoneIsLeft();
        unboundedRetriesEndAtTheDeadlineAndSayWhy(unreplicated);
        assertThat(stored()).as("what a consumer still reads").containsExactly("first", "one down");

        Future<RecordMetadata> patient = producer.send(record("waited for replicas"));
        kafka.move(3, Loopback.claimFreePort());
        kafka.start(1, 3);
        written(patient);
        written(producer.send(new ProducerRecord<>(unreplicated, "at the new address")));
        assertThat(stored()).containsExactly("first", "one down", "waited for replicas");
        assertThat(kafka.read(unreplicated)).hasSize(2);
    }

    private void eachRetryIsWarnedAboutUntilNoneIsLeft() {
        try (LogCapture log = LogCapture.start()) {
            DeliveryFailure failure = assertFails(producer("retries=3").send(record("two down")))
                    .with(NotEnoughReplicasException.class)
                    .as(NOT_WRITTEN)
                    .afterAttempts(4)
                    .failure();
            assertThat(failure.lastError()).hasValue("NOT_ENOUGH_REPLICAS");
            assertThat(log.warnings(name + "-0, retrying"))
                    .zipSatisfy(
                            List.of(2, 1, 0),
                            (line, left) -> assertThat(line)
                                    .contains(name + "-0, retrying (" + left
                                            + " attempts left). Error: NOT_ENOUGH_REPLICAS"));
        }
    }

    private void unboundedRetriesEndAtTheDeadlineAndSayWhy(String leaderless) {
        try (LogCapture log = LogCapture.start()) {
            Producer<String, String> producer = producer(
                    "client.id=impatient",
                    "delivery.timeout.ms=3000",
                    "request.timeout.ms=3000",
                    "retry.backoff.ms=10",
                    "retry.backoff.max.ms=10");
            Future<?> refused = producer.send(record("two down"));
            Stopwatch watch = Stopwatch.start();
            Future<?> unled = producer.send(new ProducerRecord<>(leaderless, "no leader"));

            FailureAssert noLeader = assertFails(unled);
            watch.assertAtDeadline(3000);
            noLeader.with(TimeoutException.class).as(NOT_WRITTEN).saying("no leader");
            assertFails(refused).with(TimeoutException.class).saying("NOT_ENOUGH_REPLICAS", "1 of 3 replicas in sync");
            assertThat(log.warnings(name + "-0, retrying")).hasSizeBetween(1, 20);
        }
    }

    private void createTopicOn(String topic, List<Integer> brokers, String minInSync) {
        NewTopic layout = new NewTopic(topic, Map.of(0, brokers)).configs(Map.of("min.insync.replicas", minInSync));
        resultOf(kafka.admin().createTopics(List.of(layout)).all());
        kafka.awaitInSync(topic, brokers.size());
    }
}
