package dev.waybill.simulation.cluster;

import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ApiVersions;
import java.util.EnumMap;
import java.util.Map;

/** The servers that the model imitates, which differ in the versions that they speak. */
@SuppressWarnings("ImmutableEnumChecker") // The map is filled once, by the constructor.
public enum Release {
    KAFKA_2_1(7, 7, 1, 1, 2, 2),
    REDPANDA(7, 8, 3, 3, 3, 3),
    KAFKA_2_8(9, 11, 4, 3, 3, 3),
    KAFKA_3_9(11, 12, 5, 4, 4, 4),
    KAFKA_4_0(12, 13, 5, 5, 5, 4),
    KAFKA_4_4(13, 13, 5, 5, 5, 5);

    private final Map<Api, ApiVersions.Range> ranges = new EnumMap<>(Api.class);

    Release(int produce, int metadata, int initProducerId, int endTxn, int txnOffsetCommit, int apiVersions) {
        for (Api api : Api.values()) {
            int max = switch (api) {
                case PRODUCE -> produce;
                case METADATA -> metadata;
                case INIT_PRODUCER_ID -> initProducerId;
                case END_TXN -> endTxn;
                case TXN_OFFSET_COMMIT -> txnOffsetCommit;
                case API_VERSIONS -> apiVersions;
                default -> produce <= 9 ? api.minVersion() : api.maxVersion();
            };
            ranges.put(api, new ApiVersions.Range(0, max));
        }
    }

    boolean hasTopicIds() {
        return speaks(Api.METADATA, 10);
    }

    Map<Api, ApiVersions.Range> ranges() {
        return ranges;
    }

    boolean speaks(Api api, int version) {
        return version >= api.minVersion() && version <= ranges.get(api).max();
    }
}
