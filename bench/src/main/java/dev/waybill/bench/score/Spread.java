package dev.waybill.bench.score;

import java.util.List;

/** One figure over several rounds. With so few rounds, the extremes say more than a standard deviation would. */
public record Spread(double median, double lowest, double highest) {
    /** Summarises one or more values. */
    public static Spread of(List<Double> values) {
        double[] sorted =
                values.stream().mapToDouble(Double::doubleValue).sorted().toArray();
        int last = sorted.length - 1;
        return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
    }

    @Override
    public String toString() {
        String middle = Figure.format(median);
        return lowest == highest ? middle : middle + " (" + Figure.format(lowest) + "–" + Figure.format(highest) + ")";
    }
}
