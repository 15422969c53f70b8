package dev.waybill.cli.produce.send;

import dev.waybill.cli.produce.input.Stop;
import java.util.concurrent.TimeUnit;

/** {@code --rate}: spaces records evenly. Time lost to a stall is not made up in a burst. */
final class RateLimiter {
    /** Enough to make up for oversleeping, which would otherwise cap the rate. */
    private static final long MOST_CREDIT_NS = TimeUnit.MILLISECONDS.toNanos(10);

    private final long intervalNs;
    private final Stop stop;
    private long dueNs = System.nanoTime();

    RateLimiter(double perSecond, Stop stop) {
        this.intervalNs = perSecond == 0 ? 0 : (long) Math.ceil(1e9 / perSecond);
        this.stop = stop;
    }

    /** Waits until the next record is due. It turns a drain into a halt, as that would have to be slow or a burst. */
    void acquire() {
        if (intervalNs == 0) {
            return;
        }
        long nowNs = System.nanoTime();
        long earlyNs = Math.max(dueNs - nowNs, -MOST_CREDIT_NS);
        dueNs = nowNs + earlyNs + intervalNs;
        if (stop.await(earlyNs)) {
            stop.halt(stop.reason());
        }
    }
}
