package dev.waybill.internal.metrics;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.stats.CumulativeSum;
import org.jspecify.annotations.Nullable;

/**
 * The count, sum and maximum of one kind of event, for all time and for each recent window.
 *
 * <p>Kafka's {@code Sensor} updates one object for every statistic it offers. Here an event costs a few additions
 * however many are derived from it, and the arithmetic is left to the rare reader.
 *
 * <p>An event never waits for the lock, whose holder may have lost its core: that would stall the network thread, or
 * put a virtual thread behind thousands of others. It is left for the holder to include.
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

    private record Recent(Window events, long spanNs) {}

    private final ReentrantLock lock = new ReentrantLock();

    /** The events that found the lock held, if any. */
    private final AtomicReference<@Nullable Window> deferred = new AtomicReference<>();

    // The current window is held here, so that an event need touch no other object.
    private final long windowNs;

    @GuardedBy("lock")
    private long startNs;

    @GuardedBy("lock")
    private double count;

    @GuardedBy("lock")
    private double sum;

    @GuardedBy("lock")
    private double maximum;

    @GuardedBy("lock")
    private @Nullable CumulativeSum totalCount;

    @GuardedBy("lock")
    private @Nullable CumulativeSum totalSum;

    /** The recent windows that have ended, the latest first. */
    @GuardedBy("lock")
    private final Window[] ended;

    @GuardedBy("lock")
    private Window allEnded = Window.EMPTY;

    EventStats(SampleWindows windows) {
        windowNs = windows.lengthNs();
        startNs = windows.originNs();
        ended = new Window[windows.count() - 1];
        Arrays.fill(ended, Window.EMPTY);
    }

    /** Adds one event. Values are sizes and durations, so never negative. */
    void add(double value, long nowNs) {
        if (lock.tryLock()) {
            try {
                advance(nowNs);
                include(1, value, value);
            } finally {
                lock.unlock();
            }
        } else {
            Window event = new Window(1, value, value);
            deferred.updateAndGet(earlier -> earlier == null ? event : earlier.plus(event));
        }
        includeDeferred();
    }

    /** Follows {@link #count} from now on. */
    CumulativeSum totalCount() {
        lock.lock();
        try {
            if (totalCount == null) {
                totalCount = new CumulativeSum(allEnded.count() + count);
            }
            return totalCount;
        } finally {
            lock.unlock();
            includeDeferred();
        }
    }

    /** Follows {@link #sum} from now on. */
    CumulativeSum totalSum() {
        lock.lock();
        try {
            if (totalSum == null) {
                totalSum = new CumulativeSum(allEnded.sum() + sum);
            }
            return totalSum;
        } finally {
            lock.unlock();
            includeDeferred();
        }
    }

    double count() {
        return totalCount().measure(UNUSED_CONFIG, 0);
    }

    double sum() {
        return totalSum().measure(UNUSED_CONFIG, 0);
    }

    double countPerSecond(long nowNs) {
        Recent recent = recent(nowNs);
        return recent.events().count() * NANOS_PER_SECOND / recent.spanNs();
    }

    double sumPerSecond(long nowNs) {
        return sumPerNanosecond(nowNs) * NANOS_PER_SECOND;
    }

    /** For durations in nanoseconds, the share of recent time that they fill. */
    double sumPerNanosecond(long nowNs) {
        Recent recent = recent(nowNs);
        return recent.events().sum() / recent.spanNs();
    }

    /** NaN without a recent event, as in Kafka. */
    double average(long nowNs) {
        Window events = recent(nowNs).events();
        return events.sum() / events.count();
    }

    /** NaN without a recent event, as in Kafka. */
    double maximum(long nowNs) {
        Window events = recent(nowNs).events();
        return events.count() == 0 ? Double.NaN : events.maximum();
    }

    private Recent recent(long nowNs) {
        lock.lock();
        try {
            advance(nowNs);
            return new Recent(
                    Arrays.stream(ended).reduce(new Window(count, sum, maximum), Window::plus), spanNs(nowNs));
        } finally {
            lock.unlock();
            includeDeferred();
        }
    }

    /** Follows every release of the lock, and every deferral, so that no event is left out. */
    private void includeDeferred() {
        while (deferred.get() != null && lock.tryLock()) {
            try {
                Window events = Objects.requireNonNullElse(deferred.getAndSet(null), Window.EMPTY);
                include(events.count(), events.sum(), events.maximum());
            } finally {
                lock.unlock();
            }
        }
    }

    @GuardedBy("lock")
    private void include(double events, double total, double largest) {
        count += events;
        sum += total;
        maximum = Math.max(maximum, largest);
        if (totalCount != null) {
            totalCount.record(UNUSED_CONFIG, events, 0);
        }
        if (totalSum != null) {
            totalSum.record(UNUSED_CONFIG, total, 0);
        }
    }

    @GuardedBy("lock")
    private void advance(long nowNs) {
        if (nowNs - startNs >= windowNs) {
            endWindows((nowNs - startNs) / windowNs);
        }
    }

    @GuardedBy("lock")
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
    @GuardedBy("lock")
    private long spanNs(long nowNs) {
        return Math.max(SHORTEST_SPAN_NS, ended.length * windowNs + (nowNs - startNs));
    }
}
