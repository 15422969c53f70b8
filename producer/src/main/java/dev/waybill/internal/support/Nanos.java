package dev.waybill.internal.support;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Conversions to nanoseconds that leave room for sums, since users write Long.MAX_VALUE to mean "for ever". */
public final class Nanos {
    /** A time that is never reached. Do not add to it. */
    public static final long NEVER = Long.MAX_VALUE;

    /** The longest duration, some 36 years. */
    public static final long LONGEST = Long.MAX_VALUE / 8;

    public static final long PER_MS = 1_000_000;

    private Nanos() {}

    public static long ofMs(long ms) {
        return Math.min(TimeUnit.MILLISECONDS.toNanos(ms), LONGEST);
    }

    public static long of(Duration duration) {
        return Math.min(TimeUnit.NANOSECONDS.convert(duration), LONGEST);
    }

    public static long toMs(long nanos) {
        return nanos / PER_MS;
    }
}
