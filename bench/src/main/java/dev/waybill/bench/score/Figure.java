package dev.waybill.bench.score;

import static dev.waybill.bench.score.Figure.RATE;

import java.util.Locale;

/** Something that a round measures. */
public enum Figure {
    RATE("Rate", "records/s"),
    CPU("CPU", "ns/record"),
    ALLOCATION("Allocation", "B/record"),
    BROKER_CPU("Broker CPU", "ns/record"),
    RELAY_CPU("Relay CPU", "ns/record"),
    /** What the topic's log grew by, after compression. */
    STORED("Size in the log", "B/record"),
    /** How long the JIT compiler was at work. Much of it means that the warm-up was too short. */
    COMPILING("JIT compiler", "% of CPU"),
    MEDIAN_LATENCY("Median latency", "µs"),
    P99_LATENCY("p99 latency", "µs"),
    MEMORY("Memory under load", "MiB"),
    MEMORY_AT_REST("Memory after flush", "MiB"),
    /** The keys and values that went into a spool during an outage, and from there into Kafka. */
    BACKLOG("Backlog filled and drained", "× the heap"),
    FILL_RATE("Filling", "records/s"),
    DRAIN_RATE("Draining", "records/s"),
    /** The limit is raised, since nothing else can make room. */
    START_IN_OUTAGE("First record, Kafka down, limit raised", "ms"),
    START_WHEN_FULL("First record, Kafka up, same limit", "ms"),
    CORE_SHARE("CPU", "% of a core"),
    /** Leaves out the JVM's own threads, the benchmark's, and any that ended during the run. */
    PRODUCER_CORE_SHARE("CPU of the producer's threads", "millionths of a core");

    private final String title;
    private final String unit;

    Figure(String title, String unit) {
        this.title = title;
        this.unit = unit;
    }

    public String title() {
        return title;
    }

    public String unit() {
        return unit;
    }

    /** Whether more is better. Every other figure is a cost. */
    public boolean moreIsBetter() {
        return this == RATE || this == BACKLOG || this == FILL_RATE || this == DRAIN_RATE;
    }

    /** Writes a value with about three significant digits. */
    public static String format(double value) {
        if (value >= 999_500) {
            return String.format(Locale.ROOT, "%.2fM", value / 1e6);
        }
        if (value >= 99_950) {
            return String.format(Locale.ROOT, "%.0fk", value / 1e3);
        }
        String pattern = value >= 99.95 ? "%,.0f" : value >= 9.995 ? "%.1f" : "%.2f";
        return String.format(Locale.ROOT, pattern, value);
    }
}
