package dev.waybill.sandbox;

/** The kinds of request that {@link Traffic#api} can pick out, named as in Kafka's protocol guide. */
public enum Api {
    /** Writes records. */
    PRODUCE(0),
    /** Reads records. */
    FETCH(1),
    /** Looks up offsets by time. */
    LIST_OFFSETS(2),
    /** Asks for brokers, partitions and leaders. */
    METADATA(3),
    /** Saves a consumer group's position. */
    OFFSET_COMMIT(8),
    /** Reads a consumer group's position. */
    OFFSET_FETCH(9),
    /** Asks which broker coordinates a group or a transactional id. */
    FIND_COORDINATOR(10),
    /** Opens every connection. */
    API_VERSIONS(18),
    /** Asks for a producer id and epoch. */
    INIT_PRODUCER_ID(22),
    /** Joins partitions to a transaction, under {@code transaction.version} 1. */
    ADD_PARTITIONS_TO_TXN(24),
    /** Joins a consumer group to a transaction, under {@code transaction.version} 1. */
    ADD_OFFSETS_TO_TXN(25),
    /** Commits or aborts a transaction. */
    END_TXN(26),
    /** Saves a consumer group's position as part of a transaction. */
    TXN_OFFSET_COMMIT(28),
    /** Reads the settings of a topic or broker. */
    DESCRIBE_CONFIGS(32);

    private final int key;

    Api(int key) {
        this.key = key;
    }

    int key() {
        return key;
    }
}
