package dev.waybill.simulation.spool;

/** What can go wrong for a spool, beyond the faults of the network and the brokers. Each run enables its own few. */
enum Hazard {
    /** The process dies in the middle of a write, a sync or any other change to the disk. */
    CRASH_AT_DISK,
    CRASH_IN_RECOVERY,
    /** What was not synced is lost, torn or kept out of order, directory entries included. */
    POWER_CUT,
    FAILED_SYNC,
    FAILED_WRITE,
    FAILED_READ,
    DISK_FULL,
    /** A sync outlasts {@code delivery.timeout.ms}. */
    DISK_HANGS,
    FLIPPED_BIT,
    /** No broker can be reached for a whole run of the process. */
    OUTAGE,
    /** Minutes or days pass between two runs of the process. */
    LONG_DOWNTIME,
    OLD_TIMESTAMPS,
    PRODUCERS_EXPIRE,
    BROKERS_RESTART,
    NO_READ_RIGHT,
    RETENTION,
    COMPACTION,
    OTHER_WRITERS,
    /** Records that brokers refuse for good. */
    BAD_RECORDS
}
