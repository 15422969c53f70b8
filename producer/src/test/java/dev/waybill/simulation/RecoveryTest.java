package dev.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.simulation.cluster.Entry;
import dev.waybill.simulation.cluster.Log;
import dev.waybill.simulation.cluster.Release;
import dev.waybill.simulation.cluster.ScriptedBroker;
import dev.waybill.simulation.world.World;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Troubles that take more time, or a stranger broker, than a test on real Kafka can arrange. */
class RecoveryTest {
    private static final long START_MS = 1_700_000_000_000L;
    private static final long HOUR_MS = 3_600_000;

    private final ScriptedBroker broker = new ScriptedBroker();

    @ParameterizedTest
    @EnumSource(names = {"KAFKA_3_9", "KAFKA_4_4"})
    void aBootstrapAddressThatListsNoBrokersIsLeft(Release release) {
        broker.release = release;
        broker.connectionsWithoutMetadata = 2;
        ScriptedRun run = new ScriptedRun(broker);

        run.send(10);

        run.assertAllWritten();
    }

    @Test
    void aFailedLoginToALeaderIsRetried() {
        broker.loginsToFail = 3;
        ScriptedRun run = new ScriptedRun(broker);

        run.send(10);

        run.assertAllWritten();
        assertThat(broker.connectionsMade()).isEqualTo(4);
    }

    @Test
    void aLoginThatKeepsFailingIsNamedAtTheDeadline() {
        broker.loginsToFail = Integer.MAX_VALUE;
        ScriptedRun run = new ScriptedRun(broker);

        run.send(10);
        run.awaitVerdicts();

        assertThat(run.failures).hasSize(1);
        assertThat(run.failures.get(0)).isInstanceOf(TimeoutException.class).hasMessageContaining("refused the login");
    }

    @Test
    void batchesInDoubtAreWrittenIfARestartedBrokerRecognisesTheLast() {
        broker.partitions = 1;
        ScriptedRun run = new ScriptedRun(broker, "batch.size=0");
        run.send(10);
        run.awaitVerdicts();
        broker.losesReplies = true;
        run.sendFor(4, 1000, 10);

        broker.losesReplies = false;
        run.cluster.restartBrokers();

        run.assertAllWritten();
        assertThat(broker.requests()).hasSize(1 + 4 + 4);
    }

    @Test
    void aBatchThatWasOvertakenIsNotProvenWrittenByLaterOnes() {
        broker.partitions = 1;
        ScriptedRun run = new ScriptedRun(broker, "batch.size=0");
        run.send(10);
        run.awaitVerdicts();
        run.cluster.logs().forEach(Log::forgetProducers);
        broker.refusals.add(ErrorCode.NOT_ENOUGH_REPLICAS);
        broker.losesReplies = true;
        run.sendFor(3, 1000, 10);

        broker.losesReplies = false;
        broker.resetOldestConnection();
        run.awaitVerdicts();

        assertThat(run.cluster.logs().get(0).entries()).extracting(Entry::id).containsExactly(0, 2, 3);
        assertThat(run.failures).singleElement().isInstanceOf(OutOfOrderSequenceException.class);
    }

    /** A broker that has dropped the producer's state would accept the second batch even if it had refused the first. */
    @ParameterizedTest
    @CsvSource({
        // hours in the first record's age, seconds idle after it, hours in the next ones' age, batches in flight
        "0,  1,   0,  3",
        "1,  1,   1,  3",
        "0,  120, 0,  1",
        "25, 1,   0,  1",
        "0,  1,   25, 1"
    })
    void batchesArePipelinedOnlyWhileTheBrokerMustStillKnowTheProducer(
            int firstAge, int idleSeconds, int nextAge, int inFlight) {
        broker.partitions = 1;
        broker.roundTripNs = 100 * World.MS;
        ScriptedRun run = new ScriptedRun(broker, "batch.size=0");
        run.timestampMs = START_MS - firstAge * HOUR_MS;
        run.send(10);
        run.awaitVerdicts();
        run.world.pause(idleSeconds * 1000L * World.MS);
        broker.requests().clear();

        run.timestampMs = START_MS - nextAge * HOUR_MS;
        for (int i = 0; i < 3; i++) {
            run.send(10);
        }
        run.world.pause(50 * World.MS);

        assertThat(broker.requests()).hasSize(inFlight);
        run.assertAllWritten();
    }
}
