package dev.waybill.cli.perf;

import java.util.Locale;
import org.HdrHistogram.Histogram;

/** The records acknowledged over some stretch of time, and the perf tool's lines about them. Not thread-safe. */
final class Window {
    private static final double MIB = 1 << 20;

    private final Histogram latenciesUs = new Histogram(3);
    private final long startNs;
    private long endNs;
    private long bytes;
    private long totalUs;
    private long longestUs;

    Window(long startNs) {
        this.startNs = startNs;
        this.endNs = startNs;
    }

    void add(int valueBytes, long latencyUs) {
        latenciesUs.recordValue(latencyUs);
        bytes += valueBytes;
        totalUs += latencyUs;
        longestUs = Math.max(longestUs, latencyUs);
    }

    void add(Window other) {
        latenciesUs.add(other.latenciesUs);
        bytes += other.bytes;
        totalUs += other.totalUs;
        longestUs = Math.max(longestUs, other.longestUs);
    }

    Window endingAt(long nowNs) {
        endNs = nowNs;
        return this;
    }

    long records() {
        return latenciesUs.getTotalCount();
    }

    double recordsPerSecond() {
        return perSecond((double) records());
    }

    double mibPerSecond() {
        return perSecond(bytes / MIB);
    }

    /** The histogram rounds up, so its answer can exceed the longest latency seen. */
    double percentileMs(double percentile) {
        return Math.min(latenciesUs.getValueAtPercentile(percentile), longestUs) / 1e3;
    }

    String progressLine() {
        return String.format(
                Locale.ROOT,
                "%d records sent, %.1f records/sec (%.2f MB/sec), %.1f ms avg latency, %.1f ms max latency.",
                records(),
                recordsPerSecond(),
                mibPerSecond(),
                averageMs(),
                longestUs / 1e3);
    }

    /** Scripts parse this line, so it is the perf tool's to the character. */
    String resultLine(String noun) {
        return String.format(
                Locale.ROOT,
                "%d %s sent, %f records/sec (%.2f MB/sec), %.2f ms avg latency, %.2f ms max latency,"
                        + " %d ms 50th, %d ms 95th, %d ms 99th, %d ms 99.9th.",
                records(),
                noun,
                recordsPerSecond(),
                mibPerSecond(),
                averageMs(),
                longestUs / 1e3,
                (long) percentileMs(50),
                (long) percentileMs(95),
                (long) percentileMs(99),
                (long) percentileMs(99.9));
    }

    private double averageMs() {
        return totalUs / 1e3 / Math.max(1, records());
    }

    private double perSecond(double amount) {
        return amount * 1e9 / Math.max(1, endNs - startNs);
    }
}
