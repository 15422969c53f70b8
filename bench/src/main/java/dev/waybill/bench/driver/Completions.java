package dev.waybill.bench.driver;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Counts the completions of one run. Any thread may report to it. */
final class Completions {
    private final LongAdder written = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private final Histogram latenciesNs = new AtomicHistogram(TimeUnit.MINUTES.toNanos(10), 3);

    void written(int count) {
        written.add(count);
    }

    void completed(@Nullable Exception error) {
        if (error == null) {
            written.increment();
            return;
        }
        if (failed.sum() == 0) {
            System.err.println("A record failed: " + error);
        }
        failed.increment();
    }

    void completed(@Nullable Exception error, long dueNs) {
        latenciesNs.recordValue(System.nanoTime() - dueNs);
        completed(error);
    }

    /** Moves the counts to {@code result}, and starts again from nothing. */
    void drainTo(Map<String, Long> result) {
        result.put("written", written.sumThenReset());
        result.put("failed", failed.sumThenReset());
        if (latenciesNs.getTotalCount() > 0) {
            result.put("median_ns", latenciesNs.getValueAtPercentile(50));
            result.put("p99_ns", latenciesNs.getValueAtPercentile(99));
            latenciesNs.reset();
        }
    }
}
