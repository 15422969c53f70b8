package dev.waybill.internal.wire;

import java.util.List;
import org.apache.kafka.common.Uuid;

/** Asks which metrics the cluster wants from this client, and how often. */
public final class GetTelemetrySubscriptions {
    private GetTelemetrySubscriptions() {}

    /**
     * The request.
     *
     * @param clientInstanceId {@link Uuid#ZERO_UUID} to be given one
     */
    public record Call(Uuid clientInstanceId) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.GET_TELEMETRY_SUBSCRIPTIONS;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.uuid(clientInstanceId);
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            ErrorCode error = in.error();
            Uuid instanceId = in.uuid();
            var subscription = new Subscription(
                    in.int32(), in.array(in::int8), in.int32(), in.int32(), in.int8() != 0, in.array(in::string));
            in.endStruct();
            return new Reply(error, instanceId, subscription, throttleMs);
        }
    }

    /**
     * What the cluster wants.
     *
     * @param compressionIds the codecs that a push may use. It may always use none
     * @param delta whether a counter is pushed as its growth since the last push
     * @param prefixes of the names of the metrics, or a lone {@code *} for all
     */
    public record Subscription(
            int id,
            List<Byte> compressionIds,
            int pushIntervalMs,
            int maxBytes,
            boolean delta,
            List<String> prefixes) {}

    /**
     * The reply.
     *
     * @param clientInstanceId may be zero if the request had one
     */
    public record Reply(ErrorCode error, Uuid clientInstanceId, Subscription subscription, int throttleMs)
            implements Throttled {}
}
