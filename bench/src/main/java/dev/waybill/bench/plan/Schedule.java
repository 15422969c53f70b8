package dev.waybill.bench.plan;

import java.time.Duration;

/**
 * How long each client runs.
 *
 * @param warmUp run by each Java client before anyone's first round, and longer while its JIT compiler is busy
 * @param rounds how many times the client is measured
 * @param leadIn run before each measurement, to refill the caches that the previous client emptied
 * @param measured how long records are sent in each measurement
 */
public record Schedule(Duration warmUp, int rounds, Duration leadIn, Duration measured) {
    static final Schedule USUAL = ofMillis(7_500, 5, 400, 2_000);

    /** At low rates, code takes longer to become hot enough for the JIT compiler, and figures vary more. */
    static final Schedule LOW_RATE = ofMillis(15_000, 9, 400, 2_000);

    /** For counting single bytes: a producer that has paused takes a second or two to fill its buffer with arrays. */
    static final Schedule SETTLED = ofMillis(9_000, 9, 2_000, 3_000);

    static Schedule ofMillis(long warmUp, int rounds, long leadIn, long measured) {
        return new Schedule(Duration.ofMillis(warmUp), rounds, Duration.ofMillis(leadIn), Duration.ofMillis(measured));
    }
}
