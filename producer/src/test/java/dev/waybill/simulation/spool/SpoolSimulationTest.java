package dev.waybill.simulation.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.delivery.Outcome;
import dev.waybill.simulation.world.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs a spooling producer through seeded schedules of crashes and faults. {@code -Dseeds=N} runs more of them, {@code
 * -DfirstSeed=N} others, and {@code -Dseed=N} replays one with a trace.
 */
class SpoolSimulationTest {
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void noAcceptedRecordIsLostReorderedOrSilentlyDuplicated() {
        Long replayed = Long.getLong("seed");
        if (replayed != null) {
            new SpoolSimulation(replayed, System.out::println).run();
            return;
        }
        long first = Long.getLong("firstSeed", -100);
        long seeds = Long.getLong("seeds", 400);
        Map<String, Long> tally = new TreeMap<>();
        List<String> violations = new ArrayList<>();
        long accepted = 0;
        for (long seed = first; seed < first + seeds && violations.size() < 30; seed++) {
            SpoolSimulation simulation = new SpoolSimulation(seed, null);
            try {
                simulation.run();
            } catch (RuntimeException | Violation failure) {
                violations.add("Replay with -Dseed=" + seed + ": " + failure);
            }
            simulation.seen().forEach(name -> tally.merge(name, 1L, Long::sum));
            accepted += simulation.acceptedRecords();
        }
        System.out.println(seeds + " seeds, " + accepted + " records accepted. Seeds with each: " + tally);

        assertThat(violations).isEmpty();
        // A simulation that no longer reaches these would pass without proving anything.
        assertThat(tally.keySet())
                .containsAll(Stream.of(Hazard.values(), Outcome.values())
                        .flatMap(Stream::of)
                        .map(Enum::name)
                        .toList())
                .contains("LOG_SEARCHED", "PROVABLY_ONCE", "DUPLICATES_REPORTED", "SET_ASIDE", "LOST_TO_DAMAGE");
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 0; seed < 10; seed++) {
            assertThat(traceOf(seed)).as("seed %d", seed).isEqualTo(traceOf(seed));
        }
    }

    private static List<String> traceOf(long seed) {
        List<String> trace = new ArrayList<>();
        new SpoolSimulation(seed, trace::add).run();
        return trace;
    }
}
