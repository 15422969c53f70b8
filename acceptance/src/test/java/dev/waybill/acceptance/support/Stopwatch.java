package dev.waybill.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Checks a promised time limit, and excuses only what the rest of the machine did. That is the {@link SchedulingDelay}
 * seen from outside this JVM, less the share of it that this JVM caused by using the processors itself. So a pause for
 * garbage collection, or a producer that starves its own threads, counts against the limit.
 */
public final class Stopwatch {
    /**
     * The tag of the tests that use this and are not isolated. They get a JVM of their own, since beside tests that fill
     * the heap or start brokers, a collection can take longer than the margin.
     */
    public static final String TIMED = "timed";

    /** The margin that the library promises. */
    private static final long MARGIN_MS = 100;

    private final long delayAtStartNs = SchedulingDelay.totalNs();
    private final long ownCpuAtStartNs = ownCpuNs();
    private final long startNs = System.nanoTime();

    private Stopwatch() {}

    public static Stopwatch start() {
        return new Stopwatch();
    }

    /** Asserts that the limit and its margin have not yet passed. */
    public void assertWithin(long limitMs) {
        long elapsedMs = elapsedMs();
        // Lets the watcher report a stall that has only just ended.
        LockSupport.parkNanos(3 * SchedulingDelay.TICK_NS);
        long delayMs = TimeUnit.NANOSECONDS.toMillis(SchedulingDelay.totalNs() - delayAtStartNs);
        double capacityNs =
                (double) (System.nanoTime() - startNs) * Runtime.getRuntime().availableProcessors();
        double ownShare = Math.min(1, (ownCpuNs() - ownCpuAtStartNs) / capacityNs);
        long excusedMs = Math.round(delayMs * (1 - ownShare));
        assertThat(elapsedMs)
                .as("ms taken, against a limit of %d, with %d lost to a busy machine", limitMs, excusedMs)
                .isLessThanOrEqualTo(limitMs + MARGIN_MS + excusedMs);
    }

    /** Asserts that it is now the deadline: nine tenths of the time have passed, and the margin has not. */
    public void assertAtDeadline(long deadlineMs) {
        assertThat(elapsedMs()).as("ms taken").isGreaterThanOrEqualTo(deadlineMs * 9 / 10);
        assertWithin(deadlineMs);
    }

    public long elapsedMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNs);
    }

    private static long ownCpuNs() {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .orElse(Duration.ZERO)
                .toNanos();
    }
}
