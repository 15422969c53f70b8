package dev.waybill.internal.engine.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.model.Settings;
import java.util.Objects;

/** How much one Produce request may carry. */
public final class RequestSizeLimit {
    /** Azure Event Hubs closes the connection, with no reply, on a larger request. */
    private static final int EVENT_HUBS_BYTES = 1_046_528;

    /** Event Hubs speaks no later version of Produce. Apache Kafka does from 2.4, and takes 100 MiB by default. */
    private static final int EVENT_HUBS_PRODUCE_VERSION = 7;

    /** Enough, in every version, for the numbers and lengths of a request's header, or of a topic and a partition. */
    private static final int FIXED_FIELD_BYTES = 32;

    private final Settings.Batching batching;
    private final int headerBytes;

    public RequestSizeLimit(Settings settings) {
        String ids = settings.clientId()
                + Objects.requireNonNullElse(settings.delivery().transactionalId(), "");
        this.batching = settings.batching();
        this.headerBytes = FIXED_FIELD_BYTES + ids.getBytes(UTF_8).length;
    }

    /** The most that a batch adds to a request. A topic's name is ASCII. */
    public static int partBytes(String topic, int batchBytes) {
        return FIXED_FIELD_BYTES + topic.length() + batchBytes;
    }

    /** The room for {@link #partBytes parts} in a request to a broker that speaks up to this version of Produce. */
    public int bytes(short produceVersion) {
        return (mayBeEventHubs(produceVersion) ? EVENT_HUBS_BYTES : batching.requestBytes()) - headerBytes;
    }

    /** Whether a part must be made smaller even to go alone. */
    boolean isTooLarge(int partBytes, short produceVersion) {
        return mayBeEventHubs(produceVersion) && partBytes > bytes(produceVersion);
    }

    private boolean mayBeEventHubs(short produceVersion) {
        return batching.isRequestSizeAutomatic() && produceVersion <= EVENT_HUBS_PRODUCE_VERSION;
    }
}
