package dev.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.delivery.Outcome;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs the producer through seeded sequences of faults. {@code -Dseeds=N} runs more of them, {@code -DfirstSeed=N} others,
 * and {@code -Dseed=N} replays one with a trace.
 */
class SimulationTest {
    /** On a thread of its own, since the many exceptions are cheaper to make without JUnit's deep stack. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void everyPromiseHoldsUnderFaults() {
        Long replayed = Long.getLong("seed");
        if (replayed != null) {
            new Simulation(replayed, System.out::println).run();
            return;
        }
        long first = Long.getLong("firstSeed", 0);
        long seeds = Long.getLong("seeds", 2_000);
        Map<String, Long> tally = new TreeMap<>();
        for (long seed = first; seed < first + seeds; seed++) {
            count(run(seed), tally);
        }
        System.out.println(seeds + " seeds: " + tally);

        // A simulation that no longer reaches these would pass without proving anything.
        assertThat(tally.keySet())
                .containsAll(Stream.of(Fault.values(), Outcome.values(), Transaction.Result.values())
                        .flatMap(Stream::of)
                        .map(Enum::name)
                        .toList())
                .contains("WRITTEN", "FULL_WINDOW", "PARALLEL_CONNECTIONS")
                .contains("BufferExhaustedException", "TimeoutException", "RecordTooLargeException");
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 0; seed < 40; seed++) {
            assertThat(traceOf(seed)).as("seed %d", seed).isEqualTo(traceOf(seed));
        }
    }

    private static Simulation run(long seed) {
        try {
            Simulation simulation = new Simulation(seed, null);
            simulation.run();
            return simulation;
        } catch (RuntimeException | Violation failure) {
            throw new Violation("Replay with -Dseed=" + seed + ": " + failure.getMessage(), failure);
        }
    }

    private static void count(Simulation simulation, Map<String, Long> tally) {
        Consumer<String> add = name -> tally.merge(name, 1L, Long::sum);
        simulation.faults().forEach(fault -> add.accept(fault.name()));
        simulation.transactions().forEach(transaction -> add.accept(transaction.result.name()));
        if (simulation.windowWasFull()) {
            add.accept("FULL_WINDOW");
        }
        if (simulation.usedParallelConnections()) {
            add.accept("PARALLEL_CONNECTIONS");
        }
        for (SentRecord sent : simulation.records()) {
            add.accept(sent.succeeded() ? "WRITTEN" : sent.failure().outcome().name());
            if (sent.error != null) {
                add.accept(sent.error.getClass().getSimpleName());
            }
        }
    }

    private static List<String> traceOf(long seed) {
        List<String> trace = new ArrayList<>();
        new Simulation(seed, trace::add).run();
        return trace;
    }
}
