package dev.waybill.internal.spool.log;

/**
 * Record indexes come in generations, two for each run of the producer: one for what it accepts before a topic's
 * partitions are known, and the next for what it accepts after. A record that is partitioned late stays in its
 * generation, and so enters its partition's queue ahead of newer records that are there already.
 */
public final class Generations {
    /** A run's second generation may outgrow this, since the next run starts above whatever it finds. */
    private static final int BITS = 36;

    private Generations() {}

    public static long of(long index) {
        return index >> BITS;
    }

    public static long firstIndex(long generation) {
        return generation << BITS;
    }
}
