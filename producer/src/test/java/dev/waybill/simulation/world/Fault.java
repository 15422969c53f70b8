package dev.waybill.simulation.world;

/** What can go wrong. Each run enables its own few, since faults that are all on at once hide each other. */
public enum Fault {
    CONNECTION_REFUSED,
    CONNECTION_HANGS,
    /** The socket takes part of a request and then stalls. */
    HALF_WRITTEN,
    /** The connection is reset in the middle of a request. */
    CUT_WHILE_WRITING,
    LOST_REQUEST,
    /** A request is held on its way, and may arrive long after its connection was closed. */
    LATE_REQUEST,
    /** The connection is reset at once, and the request goes on to arrive after its own retry. */
    STRAGGLER,
    LOST_REPLY,
    LATE_REPLY,
    THROTTLE,

    RETRIABLE_ERROR,
    ERROR_AFTER_APPEND,
    BATCH_REFUSED,
    SEQUENCE_ERROR,
    FATAL_ERROR,
    /** A duplicate is answered with an error code instead of its offset, as old brokers did. */
    DUPLICATE_ERROR,
    STALE_METADATA,
    METADATA_ERROR,
    COORDINATOR_ERROR,
    TRANSACTION_ERROR,

    SLOW_REPLICATION,
    LEADER_MOVES,
    REPLICAS_FALL_BEHIND,
    BROKER_CRASHES,
    BROKERS_CHANGE_ADDRESS,
    PRODUCER_STATE_EXPIRES,
    TOPIC_RECREATED,
    PARTITIONS_ADDED,
    SIZE_LIMIT_LOWERED,
    COORDINATOR_MOVES,
    SLOW_MARKERS,
    RIVAL_PRODUCER,
    TRANSACTIONS_UPGRADED,

    /** A sender is descheduled just after it has entered {@code send}, so later records overtake it. */
    SLOW_SENDER,
    SLOW_CALLBACKS,
    /** Compression, and the placing of records that waited for metadata, fall behind. */
    SLOW_WORKERS
}
