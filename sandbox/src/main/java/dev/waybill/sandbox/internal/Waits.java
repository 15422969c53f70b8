package dev.waybill.sandbox.internal;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.errors.InterruptException;

/** Bounded waits for things that announce themselves in no other way. */
public final class Waits {
    /** Generous, because tests often run on a busy machine. */
    public static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final long POLL_MS = 10;

    private Waits() {}

    /** Returns once the condition holds, or throws, saying what it waited for. */
    public static void until(String what, BooleanSupplier condition) {
        if (!within(PATIENCE, condition)) {
            throw new IllegalStateException("Gave up after " + PATIENCE.toSeconds() + " s of waiting until " + what);
        }
    }

    /** Says whether the condition came to hold in time. */
    public static boolean within(Duration limit, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long waitedMs = (System.nanoTime() - start) / 1_000_000;
            if (waitedMs >= limit.toMillis()) {
                return false;
            }
            try {
                // Looks less often as the wait grows, since some conditions cost the broker a request.
                Thread.sleep(Math.min(POLL_MS + waitedMs / 50, 10 * POLL_MS));
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        }
        return true;
    }
}
