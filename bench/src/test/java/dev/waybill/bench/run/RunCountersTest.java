package dev.waybill.bench.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.bench.score.Figure;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCountersTest {
    @Test
    void countersBecomeFiguresAndAMissingCounterIsNotAZero() {
        RunCounters counters = RunCounters.parse(
                "result sent=4000 written=4000 failed=0 elapsed_ns=2000000000 cpu_ns=20000000 median_ns=250000");

        counters.check("someone", 4000);
        assertThat(counters.figures())
                .isEqualTo(Map.of(
                        Figure.RATE, 2000.0, Figure.CPU, 5000.0, Figure.CORE_SHARE, 1.0, Figure.MEDIAN_LATENCY, 250.0));
    }

    @ParameterizedTest
    @CsvSource({"10, 0, 9", "10, 0, 11", "9, 1, 9", "9, 0, 9", "10, 1, 10"})
    void aRunWhoseRecordsDoNotAddUpIsInvalid(int written, int failed, int stored) {
        RunCounters counters = RunCounters.parse("result sent=10 written=" + written + " failed=" + failed);

        assertThatThrownBy(() -> counters.check("someone", stored))
                .isInstanceOf(InvalidRunException.class)
                .hasMessageContainingAll("someone sent 10", "grew by " + stored);
    }
}
