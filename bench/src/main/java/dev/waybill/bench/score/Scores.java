package dev.waybill.bench.score;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Every round of one workload, by contender. A figure is empty for a contender that did not run or cannot tell. */
public final class Scores {
    private final Map<String, List<Map<Figure, Double>>> rounds = new LinkedHashMap<>();

    /** Adds a round. */
    public void add(String contender, Map<Figure, Double> round) {
        rounds.computeIfAbsent(contender, name -> new ArrayList<>()).add(Map.copyOf(round));
    }

    /** The contender's figure over all its rounds. */
    public Optional<Spread> spread(String contender, Figure figure) {
        List<Double> values = rounds.getOrDefault(contender, List.of()).stream()
                .map(round -> round.get(figure))
                .filter(Objects::nonNull)
                .toList();
        return values.isEmpty() ? Optional.empty() : Optional.of(Spread.of(values));
    }

    /** The rival with the best median for this figure, which need not be the best for another. */
    public Optional<Median> best(List<String> rivals, Figure figure) {
        Comparator<Median> byValue = Comparator.comparingDouble(Median::value);
        return rivals.stream()
                .flatMap(rival -> spread(rival, figure).map(spread -> new Median(rival, spread.median())).stream())
                .min(figure.moreIsBetter() ? byValue.reversed() : byValue);
    }

    /** The contender's median divided by the best rival's. */
    public Optional<Ratio> ratio(String contender, List<String> rivals, Figure figure) {
        return spread(contender, figure)
                .flatMap(own -> best(rivals, figure).map(best -> new Ratio(own.median() / best.value(), best)));
    }

    /** One contender's median. */
    public record Median(String contender, double value) {}

    /** A median as a multiple of a rival's. */
    public record Ratio(double value, Median rival) {}
}
