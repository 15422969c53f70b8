package dev.waybill.internal.support;

import java.time.Instant;
import java.time.temporal.ChronoField;

/**
 * The real {@link Clock}. Reading a clock costs a tenth of a whole send, so the wall clock is read once for each of its
 * milliseconds, and the monotonic time that every record has anyway tells when that millisecond is over.
 */
final class SystemClock implements Clock {
    static final SystemClock INSTANCE = new SystemClock();

    private record Millisecond(long epochMs, long lastsUntilNs) {}

    private final long originNs = System.nanoTime();
    private volatile Millisecond current = new Millisecond(0, 0);

    private SystemClock() {}

    @Override
    public long nanos() {
        return System.nanoTime() - originNs;
    }

    @Override
    public long epochMsSince(long earlierNs) {
        Millisecond known = current;
        return earlierNs < known.lastsUntilNs() ? known.epochMs() : readWallClock(earlierNs);
    }

    private long readWallClock(long earlierNs) {
        Instant now = Instant.now();
        long elapsedNs = now.getLong(ChronoField.NANO_OF_SECOND) % Nanos.PER_MS;
        // Counted from a time before the reading, so the end is never placed too late.
        current = new Millisecond(now.toEpochMilli(), earlierNs + Nanos.PER_MS - elapsedNs);
        return now.toEpochMilli();
    }
}
