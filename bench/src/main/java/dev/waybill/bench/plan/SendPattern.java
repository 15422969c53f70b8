package dev.waybill.bench.plan;

/** When a driver sends its next record. */
public enum SendPattern {
    /** As soon as the producer has accepted the last one. */
    FLAT_OUT,

    /** As soon as the last one is acknowledged. */
    ONE_AT_A_TIME,

    /** The same, always to the first partition, while the others have had one record each and are now idle. */
    ONE_PARTITION,

    /** When it is due, {@link #STEADY_INTERVAL_NS} after the last one was due, whether or not that was late. */
    STEADY,

    /** Never. */
    IDLE;

    /** 20,000 records a second. */
    public static final long STEADY_INTERVAL_NS = 50_000;
}
