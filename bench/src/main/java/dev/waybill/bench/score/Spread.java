package dev.waybill.bench.score;

import java.util.List;
import java.util.stream.IntStream;

/** One figure over several rounds. With so few rounds, the extremes say more than a standard deviation would. */
public record Spread(double median, double lowest, double highest) {
    /** Summarises one or more values. */
    public static Spread of(List<Double> values) {
        double[] sorted =
                values.stream().mapToDouble(Double::doubleValue).sorted().toArray();
        int last = sorted.length - 1;
        return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
    }

    /** The ratio of two medians, between the lowest and highest ratio of two figures from the same round. */
    public static Spread ofRatios(List<Double> values, List<Double> baseline) {
        Spread byRound = of(IntStream.range(0, Math.min(values.size(), baseline.size()))
                .mapToObj(round -> values.get(round) / baseline.get(round))
                .toList());
        return new Spread(of(values).median / of(baseline).median, byRound.lowest, byRound.highest);
    }

    @Override
    public String toString() {
        String middle = Figure.format(median);
        return lowest == highest ? middle : middle + " (" + Figure.format(lowest) + "–" + Figure.format(highest) + ")";
    }
}
