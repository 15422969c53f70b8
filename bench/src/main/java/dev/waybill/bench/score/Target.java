package dev.waybill.bench.score;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A bound that Waybill's figures should keep. Bounds are judged before rounding. */
public sealed interface Target {
    Figure figure();

    double bound();

    /** The bound, in words. */
    String describe();

    /** Empty if a figure that the target needs was not measured. */
    Optional<Verdict> judge(Subject subject);

    /**
     * What is judged.
     *
     * @param peers the other projects' producers in the same workload
     * @param byWorkload the scores of every workload that has been measured
     */
    record Subject(String client, List<String> peers, Scores scores, Map<String, Scores> byWorkload) {}

    /**
     * Whether a target was met, and the figures that decided it.
     *
     * @param ratio null unless the bound is a multiple of another figure
     */
    record Verdict(boolean met, String evidence, @Nullable Spread ratio) {}

    /** The median is at least {@code bound} times the best peer's, or for a cost at most that. */
    record AgainstBestPeer(Figure figure, double bound) implements Target {
        @Override
        public String describe() {
            return relative(this, "best peer");
        }

        @Override
        public Optional<Verdict> judge(Subject subject) {
            return subject.scores
                    .best(subject.peers, figure)
                    .flatMap(peer -> new AgainstClient(figure, bound, peer).judge(subject));
        }
    }

    /** The same against one client. */
    record AgainstClient(Figure figure, double bound, String baseline) implements Target {
        @Override
        public String describe() {
            return relative(this, baseline);
        }

        @Override
        public Optional<Verdict> judge(Subject subject) {
            return compare(this, subject, subject.scores.values(baseline, figure), "for " + baseline);
        }
    }

    /** The same against the client's own median in another workload, which {@code where} puts in words. */
    record AgainstWorkload(Figure figure, double bound, String workload, String where) implements Target {
        @Override
        public String describe() {
            return relative(this, "that " + where);
        }

        @Override
        public Optional<Verdict> judge(Subject subject) {
            Scores other = subject.byWorkload.getOrDefault(workload, new Scores());
            return compare(this, subject, other.values(subject.client, figure), where);
        }
    }

    /** The median is below {@code bound}. */
    record Under(Figure figure, double bound) implements Target {
        @Override
        public String describe() {
            return figure.title() + " < " + plain(bound) + " " + figure.unit();
        }

        @Override
        public Optional<Verdict> judge(Subject subject) {
            return subject.scores
                    .spread(subject.client, figure)
                    .map(spread -> new Verdict(spread.median() < bound, spread + " " + figure.unit(), null));
        }
    }

    /** Every round reaches {@code bound}. */
    record AtLeast(Figure figure, double bound) implements Target {
        @Override
        public String describe() {
            return figure.title() + " ≥ " + plain(bound) + " " + figure.unit();
        }

        @Override
        public Optional<Verdict> judge(Subject subject) {
            return subject.scores
                    .spread(subject.client, figure)
                    .map(spread -> new Verdict(spread.lowest() >= bound, spread + " " + figure.unit(), null));
        }
    }

    /** No two rounds differ by more than {@code bound}. */
    record Flat(Figure figure, double bound) implements Target {
        @Override
        public String describe() {
            return figure.title() + " varies by ≤ " + plain(bound) + " " + figure.unit();
        }

        @Override
        public Optional<Verdict> judge(Subject subject) {
            return subject.scores
                    .spread(subject.client, figure)
                    .map(spread -> new Verdict(
                            spread.highest() - spread.lowest() <= bound, spread + " " + figure.unit(), null));
        }
    }

    private static Optional<Verdict> compare(Target target, Subject subject, List<Double> baseline, String whose) {
        Figure figure = target.figure();
        List<Double> own = subject.scores.values(subject.client, figure);
        if (own.isEmpty() || baseline.isEmpty()) {
            return Optional.empty();
        }
        Spread ratio = Spread.ofRatios(own, baseline);
        boolean met = figure.moreIsBetter() ? ratio.median() >= target.bound() : ratio.median() <= target.bound();
        // Two decimals would show a narrow miss as the bound itself.
        String median = !met && Math.abs(ratio.median() - target.bound()) < 0.005 ? "%.4f" : "%.2f";
        String evidence = String.format(
                Locale.ROOT,
                median + "× (%.2f–%.2f): %s against %s %s %s",
                ratio.median(),
                ratio.lowest(),
                ratio.highest(),
                Figure.format(Spread.of(own).median()),
                Figure.format(Spread.of(baseline).median()),
                figure.unit(),
                whose);
        return Optional.of(new Verdict(met, evidence, ratio));
    }

    private static String relative(Target target, String baseline) {
        Figure figure = target.figure();
        return figure.title() + (figure.moreIsBetter() ? " ≥ " : " ≤ ") + plain(target.bound()) + "× " + baseline;
    }

    private static String plain(double bound) {
        return BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    }
}
