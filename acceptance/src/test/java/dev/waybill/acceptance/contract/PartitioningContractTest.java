package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.PartitionInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The built-in choice of partition, on two brokers in two racks that lead one partition each. */
class PartitioningContractTest extends Contract {
    private static final int RECORDS = 600;
    private static final int WELL_UNDER_HALF = 215;

    /** As large as the batches here, so that nearly every record is a new choice. */
    private static final String VALUE = "x".repeat(1000);

    private static Sandbox racks;

    @BeforeAll
    static void startBrokers() {
        racks = Sandbox.builder()
                .brokers(2)
                .proxied()
                .settings(OwnRack.BROKER_SETTINGS)
                .start();
    }

    @AfterAll
    static void stopBrokers() {
        racks.close();
    }

    @Override
    Sandbox kafka() {
        return racks;
    }

    @Override
    String createTopic() {
        String name = Topics.uniqueName("racks");
        racks.createTopic(name, 2, 1);
        assertThat(racks.leader(name, 0)).isNotEqualTo(racks.leader(name, 1));
        return name;
    }

    @Test
    void recordsWithoutKeysStickForABatchAndThenMoveOn() {
        var producer = producer("batch.size", 10_000, "partitioner.adaptive.partitioning.enable", false);

        List<Integer> partitions = partitionsOf(producer, null);

        assertThat(partitions).contains(0, 1);
        assertThat(IntStream.range(1, RECORDS).filter(i -> !partitions.get(i).equals(partitions.get(i - 1))))
                .hasSizeLessThan(RECORDS / 8);
    }

    @Test
    void keysDecideUnlessIgnored() {
        assertThat(Set.copyOf(partitionsOf(producer("batch.size", 1000), "key")))
                .hasSize(1);
        assertThat(partitionsOf(producer("batch.size", 1000, "partitioner.ignore.keys", true), "key"))
                .contains(0, 1);
    }

    @Test
    void aRackAwareProducerKeepsToItsRack() {
        for (PartitionInfo near : producer().partitionsFor(topic())) {
            var producer = producer(
                    "batch.size",
                    1000,
                    "partitioner.rack.aware",
                    true,
                    "client.rack",
                    near.leader().rack());

            assertThat(partitionsOf(producer, null)).containsOnly(near.partition());
        }
    }

    @Test
    void aRackWithoutALeaderUsesEveryPartition() {
        var producer = producer("batch.size", 1000, "partitioner.rack.aware", true, "client.rack", "elsewhere");

        assertThat(partitionsOf(producer, null)).contains(0, 1);
    }

    @Test
    void adaptivePartitioningSparesASlowBroker() throws Exception {
        assertThat(recordsForAStalledBroker(true, 0)).isLessThan(WELL_UNDER_HALF);
    }

    @Test
    void withoutAdaptivePartitioningASlowBrokerGetsItsShare() throws Exception {
        assertThat(recordsForAStalledBroker(false, 0)).isGreaterThan(WELL_UNDER_HALF);
    }

    @Test
    void aBrokerStalledBeyondTheAvailabilityTimeoutGetsNothing() throws Exception {
        assertThat(recordsForAStalledBroker(true, 600)).isZero();
    }

    /** Holds the replies of partition 0's leader, sends records without keys, and counts those that went to it. */
    private int recordsForAStalledBroker(boolean adaptive, int availabilityMs) throws Exception {
        var producer = producer(
                "batch.size", 1000,
                "linger.ms", 0,
                "max.in.flight.requests.per.connection", 2,
                "partitioner.adaptive.partitioning.enable", adaptive,
                "partitioner.availability.timeout.ms", availabilityMs);
        var verdicts = new Verdicts();
        try (Fault held = requests(Api.PRODUCE).broker(racks.leader(topic(), 0)).holdReply()) {
            IntStream.range(0, 4).forEach(i -> producer.send(record(VALUE)));
            held.awaitHit();
            long stalledNs = System.nanoTime();
            eventually().until(() -> roundTrip(producer) && System.nanoTime() - stalledNs > availabilityMs * 2e6);
            for (int i = 0; i < RECORDS; i++) {
                if (i % 6 == 0) {
                    roundTrip(producer);
                }
                producer.send(new ProducerRecord<>(topic(), VALUE), verdicts);
            }
        }
        producer.flush();
        assertThat(verdicts.all).hasSize(RECORDS).allMatch(verdict -> verdict.exception() == null);
        return Collections.frequency(partitions(verdicts), 0);
    }

    /** Lets the healthy broker's queue drain, so that the two queues differ. */
    private boolean roundTrip(Producer<String, String> producer) throws Exception {
        return producer.send(new ProducerRecord<>(topic(), 1, "key", "v")).get().hasOffset();
    }

    /** Each record's partition, in the order of sending. */
    private List<Integer> partitionsOf(Producer<String, String> producer, String key) {
        List<Future<RecordMetadata>> futures = IntStream.range(0, RECORDS)
                .mapToObj(i -> producer.send(new ProducerRecord<>(topic(), key, VALUE)))
                .toList();
        return futures.stream()
                .map(future -> assertDoesNotThrow(() -> future.get()).partition())
                .toList();
    }

    private static List<Integer> partitions(Verdicts verdicts) {
        return verdicts.all.stream()
                .map(verdict -> verdict.metadata().partition())
                .toList();
    }
}
