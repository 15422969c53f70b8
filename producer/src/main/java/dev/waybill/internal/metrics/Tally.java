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

    private record Window(double count, double sum, double maximum) {
        static final Window EMPTY = new Window(0, 0, 0);

        Window plus(Window other) {
            return new Window(count + other.count, sum + other.sum, Math.max(maximum, other.maximum));
        }
    }

    // The current window is held here, so that an event touches no other object.
    private final long windowNs;
    private long startNs;
    private double count;
    private double sum;
    private double maximum;

    /** The recent windows that have ended, the latest first. */
    private final Window[] ended;

    private Window allEnded = Window.EMPTY;

    Tally(Windows windows) {
        windowNs = windows.lengthNs();
        startNs = windows.originNs();
        ended = new Window[windows.count() - 1];
        Arrays.fill(ended, Window.EMPTY);
    }

    /** Adds one event. Values are sizes and durations, so never negative. */
    synchronized void add(double value, long nowNs) {
        advance(nowNs);
        count++;
        sum += value;
        maximum = Math.max(maximum, value);
    }

    synchronized double count() {
        return allEnded.count() + count;
    }

    synchronized double sum() {
        return allEnded.sum() + sum;
    }

    synchronized double countPerSecond(long nowNs) {
        return recent(nowNs).count() * NANOS_PER_SECOND / spanNs(nowNs);
    }

    synchronized double sumPerSecond(long nowNs) {
        return sumPerNanosecond(nowNs) * NANOS_PER_SECOND;
    }

    /** For durations in nanoseconds, the share of recent time that they fill. */
    synchronized double sumPerNanosecond(long nowNs) {
        return recent(nowNs).sum() / spanNs(nowNs);
    }

    /** NaN without a recent event, as in Kafka. */
    synchronized double average(long nowNs) {
        Window recent = recent(nowNs);
        return recent.sum() / recent.count();
    }

    /** NaN without a recent event, as in Kafka. */
    synchronized double maximum(long nowNs) {
        Window recent = recent(nowNs);
        return recent.count() == 0 ? Double.NaN : recent.maximum();
    }

    private Window recent(long nowNs) {
        advance(nowNs);
        return Arrays.stream(ended).reduce(new Window(count, sum, maximum), Window::plus);
    }

    private void advance(long nowNs) {
        if (nowNs - startNs >= windowNs) {
            endWindows((nowNs - startNs) / windowNs);
        }
    }

    private void endWindows(long passed) {
        Window last = new Window(count, sum, maximum);
        int shift = (int) Math.min(passed, ended.length);
        System.arraycopy(ended, 0, ended, shift, ended.length - shift);
        Arrays.fill(ended, 0, shift, Window.EMPTY);
        if (passed <= ended.length) {
            ended[shift - 1] = last;
        }
        allEnded = allEnded.plus(last);
        startNs += passed * windowNs;
        count = 0;
        sum = 0;
        maximum = 0;
    }

    /** Windows before the producer's birth count as empty, so that its first event does not read as a huge rate. */
    private long spanNs(long nowNs) {
        return Math.max(SHORTEST_SPAN_NS, ended.length * windowNs + (nowNs - startNs));
    }
}
