package dev.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.delivery.Health;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.simulation.cluster.ScriptedBroker;
import dev.waybill.simulation.world.World;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * When a partition acts. It is also looked at twice a second, for stalls, so under random faults a missing wake-up
 * shows only as a delay that breaks no promise.
 */
class PartitionTimingTest {
    private final ScriptedBroker broker = new ScriptedBroker();

    PartitionTimingTest() {
        broker.partitions = 1;
    }

    @Test
    void aRecordOnAnIdleProducerLeavesAtOnce() {
        ScriptedRun run = connected();

        run.send(10);

        run.assertAllWritten();
        assertThat(run.latenciesNs.get(1)).isLessThan(2 * World.MS);
    }

    @Test
    void aRefusedBatchGoesAgainWhenItsBackOffEnds() {
        ScriptedRun run = connected("retry.backoff.ms=100");
        broker.refusals.add(ErrorCode.CORRUPT_MESSAGE);

        run.send(10);

        run.assertAllWritten();
        assertThat(run.latenciesNs.get(1)).isBetween(80 * World.MS, 125 * World.MS);
    }

    @Test
    void aDeadlineUnderHalfASecondIsKept() {
        ScriptedRun run = connected("delivery.timeout.ms=200", "request.timeout.ms=200", "retry.backoff.ms=1000");
        broker.refusals.add(ErrorCode.CORRUPT_MESSAGE);

        run.send(10);
        run.world.pause(205 * World.MS);

        assertThat(run.failures)
                .singleElement()
                .asString()
                .containsPattern("after (19|20)\\d ms")
                .contains("to accept it: CORRUPT_MESSAGE");
    }

    @Test
    void recordsThatWaitForTheTopicsSettingsLeaveWithThemAndWithinItsLimit() {
        broker.maxMessageBytes = 2000;
        ScriptedRun run = new ScriptedRun(broker, "waybill.min.copies=1");

        IntStream.range(0, 20).forEach(i -> run.send(500));

        run.assertAllWritten();
        assertThat(run.latenciesNs).allMatch(latencyNs -> latencyNs < 100 * World.MS);
        assertThat(broker.requests()).allMatch(request -> request.bytes() <= 2000);
    }

    @Test
    void anAbortWaitsForTheAnswerToABatchInFlight() {
        ScriptedRun run = new ScriptedRun(broker, "transactional.id=t");
        run.producer.transactions.init();
        run.producer.transactions.begin();
        broker.holdNs = 100 * World.MS;
        run.send(10);
        run.world.runUntil(() -> !broker.requests().isEmpty(), Nanos.LONGEST);

        run.producer.transactions.abort();

        run.awaitVerdicts();
        assertThat(run.failures).isEmpty();
    }

    @Test
    void aStallEndsWithTheFirstSuccessThoughRecordsStillWait() {
        ScriptedRun run = connected("batch.size=0", "max.in.flight.requests.per.connection=1");
        broker.holdNs = 1200 * World.MS;
        run.send(10);
        run.send(10);

        run.world.pause(1100 * World.MS);
        assertThat(stalls(run)).singleElement().asString().contains("a reply from broker 1");

        run.world.pause(200 * World.MS);
        assertThat(stalls(run)).isEmpty();
    }

    @Test
    void aStallEndsWhenItsLastRecordExpires() {
        ScriptedRun run = connected("delivery.timeout.ms=1000", "request.timeout.ms=1000");
        broker.refusals.addAll(Collections.nCopies(100, ErrorCode.CORRUPT_MESSAGE));
        run.send(10);
        run.world.pause(900 * World.MS);
        assertThat(stalls(run)).hasSize(1);

        run.awaitVerdicts();

        assertThat(stalls(run)).isEmpty();
    }

    @Test
    void aTopicThatWasWrittenIsDroppedOnceItIsIdle() {
        ScriptedRun run = connected("metadata.max.idle.ms=5000", "metadata.max.age.ms=1000");

        run.world.pause(10_000 * World.MS);

        assertThat(run.producer.core.shared().metadata.isKnown(ScriptedBroker.TOPIC))
                .isFalse();
    }

    /** A run whose first record has been written, long enough ago for its timers to have fired. */
    private ScriptedRun connected(String... settings) {
        ScriptedRun run = new ScriptedRun(broker, settings);
        run.send(10);
        run.assertAllWritten();
        run.world.pause(2000 * World.MS);
        return run;
    }

    private static List<Health.Stall> stalls(ScriptedRun run) {
        return run.producer.core.engine().health().stalls();
    }
}
