package dev.waybill.acceptance.support;

import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Servers that a real broker is made to resemble, by offering only their versions. Nothing else of them is imitated. */
@SuppressWarnings("ImmutableEnumChecker") // The maps are unmodifiable.
public enum ImitatedServer {
    REDPANDA(Map.of(Api.PRODUCE, 7, Api.METADATA, 8, Api.INIT_PRODUCER_ID, 3, Api.ADD_OFFSETS_TO_TXN, 1), 1),
    EVENT_HUBS(Map.of(Api.PRODUCE, 7, Api.METADATA, 5, Api.DESCRIBE_CONFIGS, 2, Api.INIT_PRODUCER_ID, 1), 1),
    /** The lowest version of everything. */
    OLDEST(
            Map.of(
                    Api.PRODUCE,
                    3,
                    Api.METADATA,
                    1,
                    Api.FIND_COORDINATOR,
                    1,
                    Api.INIT_PRODUCER_ID,
                    0,
                    Api.ADD_PARTITIONS_TO_TXN,
                    0,
                    Api.ADD_OFFSETS_TO_TXN,
                    0,
                    Api.END_TXN,
                    0,
                    Api.TXN_OFFSET_COMMIT,
                    0,
                    Api.DESCRIBE_CONFIGS,
                    1),
            0);

    public static final int EVENT_HUBS_REQUEST_BYTES = 1_046_528;

    private final Map<Api, Integer> versions;
    private final int saslAuthenticateVersion;

    ImitatedServer(Map<Api, Integer> versions, int saslAuthenticateVersion) {
        this.versions = versions;
        this.saslAuthenticateVersion = saslAuthenticateVersion;
    }

    public int saslAuthenticateVersion() {
        return saslAuthenticateVersion;
    }

    /** Imitates this server to some clients, until the result is closed. */
    public AutoCloseable imitateTo(Traffic clients) {
        List<Fault> faults = new ArrayList<>();
        versions.forEach((api, highest) -> faults.add(clients.api(api).capVersion(highest)));
        if (this == EVENT_HUBS) {
            faults.add(clients.dropRequestOver(EVENT_HUBS_REQUEST_BYTES));
        }
        return () -> faults.forEach(Fault::release);
    }
}
