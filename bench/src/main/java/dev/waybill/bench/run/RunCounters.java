package dev.waybill.bench.run;

import dev.waybill.bench.score.Figure;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** The counters of one run. A driver leaves out those that it cannot tell. */
record RunCounters(Map<String, Long> counters) {
    static final String PREFIX = "result ";

    private static final double MIB = 1 << 20;

    static RunCounters parse(String line) {
        Map<String, Long> counters = new HashMap<>();
        for (String counter : line.substring(PREFIX.length()).split(" ", -1)) {
            String[] parts = counter.split("=", 2);
            counters.put(parts[0], Long.parseLong(parts[1]));
        }
        return new RunCounters(counters);
    }

    /** Adds what the cluster's totals grew by during the run. */
    RunCounters withGrowth(Map<String, Long> before, Map<String, Long> after) {
        Map<String, Long> all = new HashMap<>(counters);
        after.forEach((name, total) -> all.put(name, total - before.getOrDefault(name, 0L)));
        return new RunCounters(all);
    }

    long written() {
        return counter("written");
    }

    /** Throws unless every record sent was acknowledged, and what is stored grew by exactly that many. */
    void check(String client, long stored) {
        if (counter("failed") != 0 || written() != counter("sent") || written() != stored) {
            throw new InvalidRunException(
                    "%s sent %d records; %d were acknowledged, %d failed, and what is stored grew by %d"
                            .formatted(client, counter("sent"), written(), counter("failed"), stored));
        }
    }

    /** The time that the JIT compiler was at work, as a share of the CPU time: a sign of too short a warm-up. */
    double compilingShare() {
        return counter("compiling_ms") * 1e6 / Math.max(1, counter("cpu_ns"));
    }

    /** The figures of a run that did not stop to measure memory. */
    Map<Figure, Double> figures() {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        double elapsedNs = (double) counter("elapsed_ns");
        double records = (double) written();
        put(figures, Figure.CORE_SHARE, "cpu_ns", elapsedNs / 100);
        put(figures, Figure.PRODUCER_CORE_SHARE, "producer_cpu_ns", elapsedNs / 1e6);
        if (records > 0) {
            put(figures, Figure.RATE, "written", elapsedNs / 1e9);
            put(figures, Figure.CPU, "cpu_ns", records);
            put(figures, Figure.BROKER_CPU, "broker_cpu_ns", records);
            put(figures, Figure.RELAY_CPU, "relay_cpu_ns", records);
            put(figures, Figure.STORED, "stored_bytes", records);
            put(figures, Figure.COMPILING, "compiling_ms", Math.max(1, counter("cpu_ns")) / 1e8);
            put(figures, Figure.ALLOCATION, "allocated_bytes", records);
            put(figures, Figure.MEDIAN_LATENCY, "median_ns", 1e3);
            put(figures, Figure.P99_LATENCY, "p99_ns", 1e3);
        }
        return figures;
    }

    /** The figures of a run that measured memory. */
    Map<Figure, Double> memoryFigures() {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        put(figures, Figure.MEMORY, "loaded_bytes", MIB);
        put(figures, Figure.MEMORY_AT_REST, "resting_bytes", MIB);
        return figures;
    }

    private void put(Map<Figure, Double> figures, Figure figure, String counter, double divisor) {
        if (counters.containsKey(counter)) {
            figures.put(figure, counter(counter) / divisor);
        }
    }

    long counter(String name) {
        return counters.getOrDefault(name, 0L);
    }
}
