package dev.waybill.internal.wire;

/** The requests a producer makes, and the versions of each that Waybill speaks. */
public enum Api {
    PRODUCE(0, 3, 13, 9),
    /** From version 11 a leader may send the reader to a follower. */
    FETCH(1, 4, 10, 12),
    LIST_OFFSETS(2, 1, 5, 6),
    METADATA(3, 1, 13, 9),
    /** Version 0 cannot ask for a transaction's coordinator. */
    FIND_COORDINATOR(10, 1, 6, 3),
    /** Version 0 is followed by bare tokens in place of SaslAuthenticate, which only Kafka before 1.0 needs. */
    SASL_HANDSHAKE(17, 1, 1, Short.MAX_VALUE),
    API_VERSIONS(18, 0, 5, 3),
    INIT_PRODUCER_ID(22, 0, 5, 2),
    ADD_PARTITIONS_TO_TXN(24, 0, 3, 3),
    ADD_OFFSETS_TO_TXN(25, 0, 4, 3),
    END_TXN(26, 0, 5, 3),
    TXN_OFFSET_COMMIT(28, 0, 5, 3),
    DESCRIBE_CONFIGS(32, 1, 4, 4),
    SASL_AUTHENTICATE(36, 0, 2, 2),
    GET_TELEMETRY_SUBSCRIPTIONS(71, 0, 0, 0),
    PUSH_TELEMETRY(72, 0, 0, 0);

    private final short key;
    private final short minVersion;
    private final short maxVersion;
    private final short firstFlexibleVersion;

    Api(int key, int minVersion, int maxVersion, int firstFlexibleVersion) {
        this.key = (short) key;
        this.minVersion = (short) minVersion;
        this.maxVersion = (short) maxVersion;
        this.firstFlexibleVersion = (short) firstFlexibleVersion;
    }

    public short key() {
        return key;
    }

    public short minVersion() {
        return minVersion;
    }

    public short maxVersion() {
        return maxVersion;
    }

    /** Whether this version writes lengths as varints and ends each structure with tagged fields. */
    public boolean isFlexible(short version) {
        return version >= firstFlexibleVersion;
    }
}
