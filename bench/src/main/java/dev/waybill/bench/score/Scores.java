package dev.waybill.bench.score;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Every round of one workload, by client. A figure is empty for a client that did not run or cannot tell. */
public final class Scores {
    private final Map<String, List<Map<Figure, Double>>> rounds = new LinkedHashMap<>();

    /** Adds a round. */
    public void add(String client, Map<Figure, Double> round) {
        rounds.computeIfAbsent(client, name -> new ArrayList<>()).add(Map.copyOf(round));
    }

    /** The client's figure over all its rounds. */
    public Optional<Spread> spread(String client, Figure figure) {
        List<Double> values = rounds.getOrDefault(client, List.of()).stream()
                .map(round -> round.get(figure))
                .filter(Objects::nonNull)
                .toList();
        return values.isEmpty() ? Optional.empty() : Optional.of(Spread.of(values));
    }

    /** The baseline with the best median for this figure, which need not be the best for another. */
    public Optional<Median> best(List<String> baselines, Figure figure) {
        Comparator<Median> byValue = Comparator.comparingDouble(Median::value);
        return baselines.stream()
                .flatMap(baseline ->
                        spread(baseline, figure).map(spread -> new Median(baseline, spread.median())).stream())
                .min(figure.moreIsBetter() ? byValue.reversed() : byValue);
    }

    /** The client's median divided by the best baseline's. */
    public Optional<Ratio> ratio(String client, List<String> baselines, Figure figure) {
        return spread(client, figure)
                .flatMap(own -> best(baselines, figure).map(best -> new Ratio(own.median() / best.value(), best)));
    }

    /** One client's median. */
    public record Median(String client, double value) {}

    /** A median as a multiple of a baseline's. */
    public record Ratio(double value, Median baseline) {}
}
