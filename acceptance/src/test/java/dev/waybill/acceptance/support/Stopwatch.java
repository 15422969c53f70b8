package dev.waybill.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Checks a promised time limit. A busy machine keeps every thread waiting, the producer's too, so the watch measures
 * how long it was itself kept waiting and excuses that much. On an idle machine it excuses nothing.
 */
public final class Stopwatch {
    /** The margin that the library promises. */
    private static final long MARGIN_MS = 100;

    private static final long TICK_NS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long ORDINARY_OVERSLEEP_NS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final AtomicLong keptWaitingNs = new AtomicLong();

    static {
        Thread watcher = new Thread(Stopwatch::watchTheMachine, "stopwatch");
        watcher.setDaemon(true);
        watcher.start();
    }

    private final long startNs = System.nanoTime();
    private final long keptWaitingAtStartNs = keptWaitingNs.get();

    private Stopwatch() {}

    public static Stopwatch start() {
        return new Stopwatch();
    }

    /** Asserts that the limit and its margin have not yet passed. */
    public void assertWithin(long limitMs) {
        long elapsedMs = elapsedMs();
        // Lets the watcher report a stall that has only just ended.
        LockSupport.parkNanos(3 * TICK_NS);
        long excusedMs = TimeUnit.NANOSECONDS.toMillis(keptWaitingNs.get() - keptWaitingAtStartNs);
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

    private static void watchTheMachine() {
        long last = System.nanoTime();
        while (true) {
            LockSupport.parkNanos(TICK_NS);
            long now = System.nanoTime();
            long oversleptNs = now - last - TICK_NS;
            keptWaitingNs.addAndGet(oversleptNs > ORDINARY_OVERSLEEP_NS ? oversleptNs : 0);
            last = now;
        }
    }
}
