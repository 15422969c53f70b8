package dev.waybill.bench.score;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A bound that a client's figures should keep. Bounds are judged before rounding. */
public sealed interface Target {
    /** The bound, in words. */
    String describe();

    /** Judges the client; empty if a figure that the target needs was not measured. */
    Optional<Verdict> judge(String client, Scores scores);

    /** Whether a target was met, and the figures that decided it. */
    record Verdict(boolean met, String evidence) {}

    /** The median is at least {@code bound} times the best baseline's, or for a cost at most that. */
    record Relative(Figure figure, double bound, List<String> baselines) implements Target {
        @Override
        public String describe() {
            String baseline = baselines.size() == 1 ? baselines.get(0) : "best peer";
            return figure.title() + (figure.moreIsBetter() ? " ≥ " : " ≤ ") + plain(bound) + "× " + baseline;
        }

        @Override
        public Optional<Verdict> judge(String client, Scores scores) {
            return scores.ratio(client, baselines, figure)
                    .map(ratio -> new Verdict(
                            figure.moreIsBetter() ? ratio.value() >= bound : ratio.value() <= bound, evidence(ratio)));
        }

        private String evidence(Scores.Ratio ratio) {
            Scores.Median baseline = ratio.baseline();
            return String.format(
                    Locale.ROOT,
                    "%.2f× (%s against %s %s for %s)",
                    ratio.value(),
                    Figure.format(ratio.value() * baseline.value()),
                    Figure.format(baseline.value()),
                    figure.unit(),
                    baseline.client());
        }
    }

    /** The median is below {@code bound}. */
    record Under(Figure figure, double bound) implements Target {
        @Override
        public String describe() {
            return figure.title() + " < " + plain(bound) + " " + figure.unit();
        }

        @Override
        public Optional<Verdict> judge(String client, Scores scores) {
            return scores.spread(client, figure)
                    .map(spread -> new Verdict(spread.median() < bound, spread + " " + figure.unit()));
        }
    }

    /** No two rounds differ by more than {@code bound}. */
    record Flat(Figure figure, double bound) implements Target {
        @Override
        public String describe() {
            return figure.title() + " varies by ≤ " + plain(bound) + " " + figure.unit();
        }

        @Override
        public Optional<Verdict> judge(String client, Scores scores) {
            return scores.spread(client, figure)
                    .map(spread ->
                            new Verdict(spread.highest() - spread.lowest() <= bound, spread + " " + figure.unit()));
        }
    }

    private static String plain(double bound) {
        return BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    }
}
