package dev.waybill.bench.score;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A bound that a contender's figures should keep. Bounds are judged before rounding. */
public sealed interface Target {
    /** The bound, in words. */
    String describe();

    /** Judges the contender; empty if a figure that the target needs was not measured. */
    Optional<Verdict> judge(String contender, Scores scores);

    /** Whether a target was met, and the figures that decided it. */
    record Verdict(boolean met, String evidence) {}

    /** The median is at least {@code bound} times the best rival's, or for a cost at most that. */
    record Relative(Figure figure, double bound, List<String> rivals) implements Target {
        @Override
        public String describe() {
            String rival = rivals.size() == 1 ? rivals.get(0) : "best peer";
            return figure.title() + (figure.moreIsBetter() ? " ≥ " : " ≤ ") + plain(bound) + "× " + rival;
        }

        @Override
        public Optional<Verdict> judge(String contender, Scores scores) {
            return scores.ratio(contender, rivals, figure)
                    .map(ratio -> new Verdict(
                            figure.moreIsBetter() ? ratio.value() >= bound : ratio.value() <= bound, evidence(ratio)));
        }

        private String evidence(Scores.Ratio ratio) {
            Scores.Median rival = ratio.rival();
            return String.format(
                    Locale.ROOT,
                    "%.2f× (%s against %s %s for %s)",
                    ratio.value(),
                    Figure.format(ratio.value() * rival.value()),
                    Figure.format(rival.value()),
                    figure.unit(),
                    rival.contender());
        }
    }

    /** The median is below {@code bound}. */
    record Under(Figure figure, double bound) implements Target {
        @Override
        public String describe() {
            return figure.title() + " < " + plain(bound) + " " + figure.unit();
        }

        @Override
        public Optional<Verdict> judge(String contender, Scores scores) {
            return scores.spread(contender, figure)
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
        public Optional<Verdict> judge(String contender, Scores scores) {
            return scores.spread(contender, figure)
                    .map(spread ->
                            new Verdict(spread.highest() - spread.lowest() <= bound, spread + " " + figure.unit()));
        }
    }

    private static String plain(double bound) {
        return BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    }
}
