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
        rounds.computeIfAbsent(client, name -> new ArrayList<>()).add(new LinkedHashMap<>(round));
    }

    /** The client's figure in each round. */
    public List<Double> values(String client, Figure figure) {
        return rounds.getOrDefault(client, List.of()).stream()
                .map(round -> round.get(figure))
                .filter(Objects::nonNull)
                .toList();
    }

    /** The client's figure over all its rounds. */
    public Optional<Spread> spread(String client, Figure figure) {
        return Optional.of(values(client, figure))
                .filter(each -> !each.isEmpty())
                .map(Spread::of);
    }

    /** The one of these clients with the best median for this figure, which need not be the best for another. */
    public Optional<String> best(List<String> clients, Figure figure) {
        Comparator<String> byMedian = Comparator.comparingDouble(
                client -> Spread.of(values(client, figure)).median());
        return clients.stream()
                .filter(client -> !values(client, figure).isEmpty())
                .min(figure.moreIsBetter() ? byMedian.reversed() : byMedian);
    }
}
