package dev.waybill.internal.engine.connection;

import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ApiVersions;
import org.jspecify.annotations.Nullable;

/** What holds for the whole cluster, whichever broker said it. */
public final class ClusterInfo {
    private static final int FIRST_V2_PRODUCE = 12;

    private @Nullable String id;
    private int replacements;
    private long featuresEpoch = Long.MIN_VALUE;
    private int transactionVersion;
    private boolean takesTelemetry;

    public @Nullable String id() {
        return id;
    }

    /**
     * How often the bootstrap addresses have led to a different cluster, in which no old id or epoch means anything.
     */
    public int replacements() {
        return replacements;
    }

    /** Whether partitions join a transaction by being written to. Only the finalized feature proves it. */
    public boolean hasTransactionsV2() {
        return transactionVersion >= 2;
    }

    /** Whether some broker has offered the requests of client telemetry. */
    public boolean takesTelemetry() {
        return takesTelemetry;
    }

    /** Takes the id from a metadata reply. */
    public void identify(@Nullable String clusterId) {
        if (id != null && clusterId != null && !id.equals(clusterId)) {
            replacements++;
            featuresEpoch = Long.MIN_VALUE;
        }
        id = clusterId;
    }

    void learn(ApiVersions.Reply versions) {
        takesTelemetry |= versions.highest(Api.PUSH_TELEMETRY) >= 0;
        if (versions.featuresEpoch() >= featuresEpoch) {
            featuresEpoch = versions.featuresEpoch();
            // A gateway may pass the feature on and still offer only the requests of version 1.
            boolean speaksV2 = versions.highest(Api.PRODUCE) >= FIRST_V2_PRODUCE;
            transactionVersion = speaksV2 ? versions.transactionVersion() : 0;
        }
    }
}
