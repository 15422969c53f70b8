package dev.waybill.internal.wire;

/** The requests a producer makes, and the versions of each that Waybill speaks. */
public enum Api {
    PRODUCE(0, 9, 13, 9),
    METADATA(3, 9, 13, 9),
    FIND_COORDINATOR(10, 3, 6, 3),
    SASL_HANDSHAKE(17, 1, 1, Short.MAX_VALUE),
    API_VERSIONS(18, 0, 5, 3),
    INIT_PRODUCER_ID(22, 4, 5, 2),
    ADD_PARTITIONS_TO_TXN(24, 3, 3, 3),
    ADD_OFFSETS_TO_TXN(25, 3, 4, 3),
    END_TXN(26, 3, 5, 3),
    TXN_OFFSET_COMMIT(28, 3, 5, 3),
    DESCRIBE_CONFIGS(32, 4, 4, 4),
    SASL_AUTHENTICATE(36, 2, 2, 2);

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
