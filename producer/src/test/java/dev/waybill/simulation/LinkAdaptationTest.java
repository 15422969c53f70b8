package dev.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.simulation.cluster.ScriptedBroker;
import dev.waybill.simulation.world.World;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the producer fits itself to the link and the broker. Time is virtual, so the figures are exact. */
class LinkAdaptationTest {
    private static final long MS = World.MS;

    private final ScriptedBroker broker = new ScriptedBroker();

    @Test
    void aLightLoadKeepsToOneConnectionHoweverSlowTheBroker() {
        broker.holdNs = 20 * MS;
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(2_000, 5_000, 100);

        run.assertAllWritten();
        assertThat(broker.connectionsMade()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 60})
    void requestsDoNotQueueAtABrokerThatWaitsForReplicas(int setupMs) {
        broker.setupNs = setupMs * MS;
        broker.holdNs = 20 * MS;
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(2_000, 5_000, 100);

        run.assertAllWritten();
        // Half a hold for the connection to be free, and the request's own.
        assertThat(percentile(run, 50)).isBetween(29 * MS, 32 * MS);
    }

    @Test
    void requestsAreSpreadOverALongRoundTrip() {
        broker.roundTripNs = 100 * MS;
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(5_000, 2_000, 100);

        run.assertAllWritten();
        assertThat(percentile(run, 50)).isBetween(100 * MS, 112 * MS);
        assertThat(percentile(run, 80)).isLessThan(121 * MS);
        assertThat(broker.connectionsMade()).isOne();
    }

    @Test
    void batchesGrowToAMegabyteAcrossALongRoundTrip() {
        broker.roundTripNs = 400 * MS;
        broker.partitions = 1;
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(3_000, 400, 50_000);

        run.assertAllWritten();
        assertThat(largestRequest()).isBetween(1_000_000, 1_045_000);
        assertThat(broker.connectionsMade()).isOne();
    }

    @Test
    void manyBusyPartitionsKeepToBatchesThatTheirMemoryCanFill() {
        broker.roundTripNs = 30 * MS;
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(100, 1_000, 100);
        run.sendFor(400, 20_000, 10_000);

        run.assertAllWritten();
        assertThat(lastRequests(20).flatMap(request -> request.batchBytes().stream()))
                .allMatch(bytes -> bytes <= 256 << 10);
    }

    @ParameterizedTest
    @CsvSource({"2000, 0, 2", "50000, 26, 150"})
    void aThousandPartitionsLingerLongOnlyUnderLoad(int recordsPerSecond, int leastMs, int mostMs) {
        broker.partitions = 1_000;
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(600, recordsPerSecond, 700);

        run.assertAllWritten();
        List<Long> sentNs = lastRequests(3).map(ScriptedBroker.Request::sentNs).toList();
        assertThat(sentNs.get(1) - sentNs.get(0)).isBetween(leastMs * MS, mostMs * MS);
    }

    @Test
    void aLongLingerLeavesRoomForSendersThatCannotWait() {
        broker.partitions = 1_000;
        ScriptedRun run = new ScriptedRun(broker, "buffer.memory=8388608");
        run.waitsForRoom = false;
        run.sendFor(100, 1_000, 700);
        run.sendFor(500, 80_000, 700);

        run.assertAllWritten();
    }

    @Test
    void batchesStaySmallWhereRequestsAreQuick() {
        broker.partitions = 1;
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(5, 1_000, 100);
        run.sendFor(5, 100_000, 50_000);

        run.assertAllWritten();
        assertThat(largestRequest()).isBetween(250_000, 256 << 10);
    }

    @Test
    void aBacklogAtABusyBrokerOpensConnectionsWhichCloseWhenItIsGone() {
        ScriptedRun run = overload();
        assertThat(broker.openConnections()).isEqualTo(4);

        run.assertAllWritten();
        run.world.pause(12_000 * MS);
        assertThat(broker.openConnections()).isOne();
        assertThat(broker.connectionsMade()).isEqualTo(4);
    }

    @Test
    void aBusyBrokerThatKeepsUpNeedsNoOtherConnection() {
        broker.partitions = 2;
        broker.nsPerByte = 450;
        ScriptedRun run = new ScriptedRun(broker, "batch.size=4096", "linger.ms=100");
        run.sendFor(1_000, 10_000, 200);

        run.assertAllWritten();
        assertThat(broker.connectionsMade()).isOne();
    }

    @Test
    void theNumberOfConnectionsCanBeCapped() {
        overload("waybill.max.connections.per.broker=1").assertAllWritten();

        assertThat(broker.connectionsMade()).isOne();
    }

    @Test
    void aBrokerThatRefusesMoreConnectionsIsNotAskedAgainSoon() {
        broker.maxConnections = 1;
        overload().assertAllWritten();

        assertThat(broker.connectionsMade()).isEqualTo(2);
    }

    @Test
    void aThrottlePausesEveryConnection() {
        ScriptedRun run = overload();
        broker.throttleOnceMs = 300;
        run.sendFor(600, 20_000, 500);

        run.assertAllWritten();
        List<ScriptedBroker.Request> sent = broker.requests();
        assertThat(IntStream.range(1, sent.size())
                        .mapToLong(i -> sent.get(i).sentNs() - sent.get(i - 1).sentNs()))
                .anyMatch(gapNs -> gapNs >= 300 * MS);
        assertThat(broker.openConnections()).isOne();
    }

    @Test
    void connectionsThatCarryOnePartitionEachAreKeptWhileTheyAreBusy() {
        broker.partitions = 2;
        ScriptedRun run = overload();
        run.sendFor(12_000, 20_000, 500);

        run.assertAllWritten();
        assertThat(broker.connectionsMade()).isEqualTo(2);
    }

    @Test
    void theOtherConnectionsMakeRoomForTheFirstAtABrokersLimit() {
        ScriptedRun run = overload();
        broker.maxConnections = 3;
        broker.resetOldestConnection();
        run.sendFor(1_000, 20_000, 500);

        assertThat(broker.openConnections()).isOne();
        run.assertAllWritten();
    }

    @Test
    void theLingerForManyPartitionsLeavesTimeToDeliver() {
        broker.partitions = 10_000;
        ScriptedRun run = new ScriptedRun(broker, "delivery.timeout.ms=200", "request.timeout.ms=200");
        run.sendFor(5, 1_000, 20);
        broker.holdNs = 5 * MS;
        IntStream.range(0, 10_000).forEach(unused -> run.send(20));
        run.sendFor(400, 1_000, 20);

        run.assertAllWritten();
    }

    @Test
    void oneStallDoesNotSlowTheRequestsAfterIt() {
        broker.roundTripNs = 100 * MS;
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(1_000, 1_000, 100);
        run.awaitVerdicts();
        broker.holdNs = 10_000 * MS;
        run.send(100);
        run.awaitVerdicts();
        broker.holdNs = 0;

        assertThat(medianOfNextTwoSeconds(run)).isLessThan(115 * MS);
    }

    @Test
    void theRoundTripIsMeasuredAgainAfterAReconnect() {
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(100, 1_000, 100);
        run.awaitVerdicts();
        broker.roundTripNs = 100 * MS;
        broker.resetOldestConnection();
        run.sendFor(2_000, 1_000, 100);
        run.awaitVerdicts();

        assertThat(medianOfNextTwoSeconds(run)).isLessThan(115 * MS);
    }

    /** A new batch does not wake a lingering engine, which cannot keep a deadline that it has not seen. */
    @Test
    void theEngineLooksForNewBatchesDuringALongLinger() {
        broker.holdNs = 2_000 * MS;
        ScriptedRun run = new ScriptedRun(broker);
        run.sendFor(60_000, 10, 100);
        run.awaitVerdicts();
        run.send(100);
        run.world.pause(10 * MS);
        int turns = run.producer.turns();
        run.world.pause(1_000 * MS);

        assertThat(run.producer.turns() - turns).isBetween(19, 30);
    }

    private static long medianOfNextTwoSeconds(ScriptedRun run) {
        int earlier = run.latenciesNs.size();
        run.sendFor(2_000, 1_000, 100);
        run.assertAllWritten();
        return run.latenciesNs.stream().skip(earlier).sorted().toList().get(1_000);
    }

    /** Sends about twice what one connection can take. */
    private ScriptedRun overload(String... settings) {
        broker.holdNs = 5 * MS;
        broker.nsPerByte = 400;
        ScriptedRun run = new ScriptedRun(
                broker,
                Stream.concat(Stream.of("batch.size=4096", "buffer.memory=262144"), Stream.of(settings))
                        .toArray(String[]::new));
        run.sendFor(1_500, 20_000, 500);
        return run;
    }

    private Stream<ScriptedBroker.Request> lastRequests(int count) {
        return broker.requests().stream().skip(broker.requests().size() - count);
    }

    private int largestRequest() {
        return broker.requests().stream()
                .mapToInt(ScriptedBroker.Request::bytes)
                .max()
                .orElseThrow();
    }

    private static long percentile(ScriptedRun run, int percent) {
        return run.latenciesNs.stream().sorted().toList().get(run.latenciesNs.size() * percent / 100);
    }
}
