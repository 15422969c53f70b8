package dev.waybill.internal.wire;

import dev.waybill.internal.wire.codec.Compression;
import java.nio.ByteBuffer;
import org.apache.kafka.common.Uuid;

/** Gives a broker the metrics that its cluster has subscribed to. */
public final class PushTelemetry {
    private PushTelemetry() {}

    /** OpenTelemetry's {@code MetricsData}, encoded and perhaps compressed. */
    public record Payload(Compression compression, ByteBuffer metrics) {}

    /**
     * The request.
     *
     * @param terminating marks a client's last push, which may come before the interval is over
     */
    public record Call(Uuid clientInstanceId, int subscriptionId, boolean terminating, Payload payload)
            implements Request<Reply> {
        @Override
        public Api api() {
            return Api.PUSH_TELEMETRY;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.uuid(clientInstanceId);
            out.int32(subscriptionId);
            out.bool(terminating);
            out.int8(payload.compression().id());
            out.records(payload.metrics());
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            Reply reply = new Reply(in.error(), throttleMs);
            in.endStruct();
            return reply;
        }
    }

    /** The reply. */
    public record Reply(ErrorCode error, int throttleMs) implements Throttled {}
}
