package dev.waybill.bench.score;

import static dev.waybill.bench.score.Figure.ALLOCATION;
import static dev.waybill.bench.score.Figure.CPU;
import static dev.waybill.bench.score.Figure.RATE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScoresTest {
    private static final List<String> PEERS = List.of("fast", "frugal", "absent");

    private final Scores scores = new Scores();

    @BeforeEach
    void measure() {
        scores.add("ours", Map.of(RATE, 900.0, CPU, 20.0, ALLOCATION, 1.0));
        scores.add("ours", Map.of(RATE, 100.0, CPU, 20.0, ALLOCATION, 1.0));
        scores.add("ours", Map.of(RATE, 300.0, CPU, 23.0, ALLOCATION, 1.0));
        scores.add("fast", Map.of(RATE, 200.0, CPU, 80.0, ALLOCATION, 4.0));
        scores.add("frugal", Map.of(RATE, 100.0, CPU, 40.0));
    }

    @Test
    void theMedianIgnoresOutliersAndTheSpreadShowsThem() {
        assertThat(scores.spread("ours", RATE)).contains(new Spread(300, 100, 900));
        assertThat(Spread.of(List.of(9.0, 1.0, 2.0, 4.0))).isEqualTo(new Spread(3, 1, 9));
    }

    @Test
    void theBestPeerIsChosenForEachFigureAmongThoseThatHaveIt() {
        assertThat(scores.best(PEERS, RATE)).contains("fast");
        assertThat(scores.best(PEERS, CPU)).contains("frugal");
        assertThat(scores.best(PEERS, ALLOCATION)).contains("fast");
    }

    @ParameterizedTest
    @CsvSource({"RATE, 1.5, true", "RATE, 1.501, false", "CPU, 0.5, true", "CPU, 0.499, false"})
    void aRateMustReachItsBoundAndACostStayWithinIt(Figure figure, double bound, boolean met) {
        assertThat(met(new Target.AgainstBestPeer(figure, bound))).isEqualTo(met);
    }

    @Test
    void absoluteTargetsJudgeTheMedianOrTheRange() {
        assertThat(met(new Target.Under(ALLOCATION, 1))).isFalse();
        assertThat(met(new Target.Under(CPU, 21))).isTrue();
        assertThat(met(new Target.Flat(CPU, 3))).isTrue();
        assertThat(met(new Target.Flat(CPU, 2))).isFalse();
    }

    @Test
    void aTargetWithoutItsBaselineIsNotJudged() {
        assertThat(new Target.AgainstClient(RATE, 1, "absent").judge(subject())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0.034, 0.03", "9.996, 10.0", "352.4, 352", "6727, '6,727'", "158200, 158k", "999600, 1.00M"})
    void valuesAreRoundedForReading(double value, String text) {
        assertThat(Figure.format(value)).isEqualTo(text);
    }

    @Test
    void aTargetCanCompareWithAnotherWorkload() {
        assertThat(met(new Target.AgainstWorkload(CPU, 2, "smaller", "there"))).isTrue();
        assertThat(met(new Target.AgainstWorkload(CPU, 1.99, "smaller", "there")))
                .isFalse();
        assertThat(new Target.AgainstWorkload(CPU, 2, "absent", "there").judge(subject()))
                .isEmpty();
    }

    @Test
    void ratiosAreTakenWithinEachRound() {
        assertThat(Spread.ofRatios(List.of(2.0, 8.0, 6.0), List.of(1.0, 8.0, 2.0)))
                .isEqualTo(new Spread(3, 1, 3));
    }

    private Target.Subject subject() {
        Scores smaller = new Scores();
        smaller.add("ours", Map.of(CPU, 10.0));
        return new Target.Subject("ours", PEERS, scores, Map.of("smaller", smaller));
    }

    private boolean met(Target target) {
        return target.judge(subject()).orElseThrow().met();
    }
}
