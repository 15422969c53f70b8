package dev.waybill.internal.metrics;

import java.util.Arrays;

/**
 * The count, sum and maximum of one kind of event, for all time and for each recent window.
 *
 * <p>Kafka's {@code Sensor} updates one object for every statistic it offers. Here an event costs a few additions
 * however many are derived from it, and the arithmetic is left to the rare reader. The lock is all but uncontended.
 */
final class Tally {
    private static final double NANOS_PER_SECOND = 1e9;
    private static final long SHORTEST_SPAN_NS = 1_000_000;

    private final long windowNs;
    private final double[] counts;
    private final double[] sums;
    private final double[] maxima;
    private int current;
    private long currentStartNs;
    private double count;
    private double sum;

    Tally(Windows windows) {
        windowNs = windows.lengthNs();
        currentStartNs = windows.originNs();
        counts = new double[windows.count()];
        sums = new double[windows.count()];
        maxima = new double[windows.count()];
    }

    /** Adds one event. Values are sizes and durations, so never negative. */
    synchronized void add(double value, long nowNs) {
        advance(nowNs);
        count++;
        sum += value;
        counts[current]++;
        sums[current] += value;
        maxima[current] = Math.max(maxima[current], value);
    }

    synchronized double count() {
        return count;
    }

    synchronized double sum() {
        return sum;
    }

    synchronized double countPerSecond(long nowNs) {
        advance(nowNs);
        return total(counts) * NANOS_PER_SECOND / spanNs(nowNs);
    }

    synchronized double sumPerSecond(long nowNs) {
        return sumPerNanosecond(nowNs) * NANOS_PER_SECOND;
    }

    /** For durations in nanoseconds, the share of recent time that they fill. */
    synchronized double sumPerNanosecond(long nowNs) {
        advance(nowNs);
        return total(sums) / spanNs(nowNs);
    }

    /** NaN without a recent event, as in Kafka. */
    synchronized double average(long nowNs) {
        advance(nowNs);
        return total(sums) / total(counts);
    }

    /** NaN without a recent event, as in Kafka. */
    synchronized double maximum(long nowNs) {
        advance(nowNs);
        return total(counts) == 0 ? Double.NaN : Arrays.stream(maxima).max().orElseThrow();
    }

    private void advance(long nowNs) {
        if (nowNs - currentStartNs < windowNs) {
            return;
        }
        long passed = (nowNs - currentStartNs) / windowNs;
        currentStartNs += passed * windowNs;
        for (long i = Math.min(passed, counts.length); i > 0; i--) {
            current = (current + 1) % counts.length;
            counts[current] = 0;
            sums[current] = 0;
            maxima[current] = 0;
        }
    }

    /** Windows before the producer's birth count as empty, so that its first event does not read as a huge rate. */
    private long spanNs(long nowNs) {
        return Math.max(SHORTEST_SPAN_NS, (counts.length - 1) * windowNs + (nowNs - currentStartNs));
    }

    private static double total(double[] perWindow) {
        return Arrays.stream(perWindow).sum();
    }
}
