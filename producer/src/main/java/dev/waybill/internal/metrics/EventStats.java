package dev.waybill.internal.metrics;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Arrays;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.stats.CumulativeSum;
import org.jspecify.annotations.Nullable;

/**
 * The count, sum and maximum of one kind of event, for all time and for each recent window.
 *
 * <p>Kafka's {@code Sensor} updates one object for every statistic it offers. Here an event costs a few additions
 * however many are derived from it, and the arithmetic is left to the rare reader. The lock is all but uncontended.
 *
 * <p>Totals are the exception. Micrometer and OpenTelemetry take a metric for a counter only if its class is exactly
 * Kafka's {@link CumulativeSum}, which cannot compute on demand, so one that was asked for is added to at each event.
 * Kafka reads it without this lock, and may miss the event that is being added.
 */
final class EventStats {
    private static final double NANOS_PER_SECOND = 1e9;
    private static final long SHORTEST_SPAN_NS = 1_000_000;

    /** CumulativeSum takes a configuration and a time, and uses neither. */
    private static final MetricConfig UNUSED_CONFIG = new MetricConfig();

    private record Window(double count, double sum, double maximum) {
        static final Window EMPTY = new Window(0, 0, 0);

        Window plus(Window other) {
            return new Window(count + other.count, sum + other.sum, Math.max(maximum, other.maximum));
        }
    }

    // The current window is held here, so that an event need touch no other object.
    private final long windowNs;

    @GuardedBy("this")
    private long startNs;

    @GuardedBy("this")
    private double count;

    @GuardedBy("this")
    private double sum;

    @GuardedBy("this")
    private double maximum;

    @GuardedBy("this")
    private @Nullable CumulativeSum totalCount;

    @GuardedBy("this")
    private @Nullable CumulativeSum totalSum;

    /** The recent windows that have ended, the latest first. */
    @GuardedBy("this")
    private final Window[] ended;

    @GuardedBy("this")
    private Window allEnded = Window.EMPTY;

    EventStats(SampleWindows windows) {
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
        if (totalCount != null) {
            totalCount.record(UNUSED_CONFIG, 1, 0);
        }
        if (totalSum != null) {
            totalSum.record(UNUSED_CONFIG, value, 0);
        }
    }

    /** Follows {@link #count} from now on. */
    synchronized CumulativeSum totalCount() {
        if (totalCount == null) {
            totalCount = new CumulativeSum(count());
        }
        return totalCount;
    }

    /** Follows {@link #sum} from now on. */
    synchronized CumulativeSum totalSum() {
        if (totalSum == null) {
            totalSum = new CumulativeSum(sum());
        }
        return totalSum;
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

    @GuardedBy("this")
    private Window recent(long nowNs) {
        advance(nowNs);
        return Arrays.stream(ended).reduce(new Window(count, sum, maximum), Window::plus);
    }

    @GuardedBy("this")
    private void advance(long nowNs) {
        if (nowNs - startNs >= windowNs) {
            endWindows((nowNs - startNs) / windowNs);
        }
    }

    @GuardedBy("this")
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

    /** SampleWindows before the producer's birth count as empty, so that its first event does not read as a huge rate. */
    @GuardedBy("this")
    private long spanNs(long nowNs) {
        return Math.max(SHORTEST_SPAN_NS, ended.length * windowNs + (nowNs - startNs));
    }
}
