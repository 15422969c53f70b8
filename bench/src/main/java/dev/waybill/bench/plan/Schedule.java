package dev.waybill.bench.plan;

/**
 * How long each client runs.
 *
 * @param warmUpMs run by each JVM before anyone's first round; longer, and equally so, while a JIT compiler is busy
 * @param rounds how many times the client is measured
 * @param leadInMs run before each measurement, to refill the caches that the previous client emptied
 * @param measuredMs how long records are sent in each measurement
 */
public record Schedule(long warmUpMs, int rounds, long leadInMs, long measuredMs) {
    static final Schedule USUAL = new Schedule(15_000, 5, 200, 1_000);

    /** Across a delay the link sets the figures, which vary less, and each run ends in a longer flush. */
    static final Schedule DELAYED = new Schedule(20_000, 3, 200, 2_000);

    /** With many partitions, it takes longer for batches to fill. */
    static final Schedule MANY_PARTITIONS = new Schedule(10_000, 3, 200, 2_000);

    /** At low rates, code takes longer to become hot enough for the JIT compiler. */
    static final Schedule LOW_RATE = new Schedule(30_000, 5, 200, 1_000);

    /** For counting single bytes: a producer that has paused takes a second or two to fill its buffer with arrays. */
    static final Schedule SETTLED = new Schedule(20_000, 3, 1_500, 1_500);

    /** For the workloads outside the main table, whose time matters less. */
    static final Schedule LONG = new Schedule(7_500, 5, 400, 2_000);

    /** For a first look after a change. */
    public static Schedule quick(int jvms) {
        return new Schedule(5_000 / Math.max(1, jvms), 3, 100, 800);
    }
}
