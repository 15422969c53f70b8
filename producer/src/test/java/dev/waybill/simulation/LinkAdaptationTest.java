package dev.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.simulation.cluster.ScriptedBroker;
import dev.waybill.simulation.world.World;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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

    @Test
    void requestsDoNotQueueAtABrokerThatWaitsForReplicas() {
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
