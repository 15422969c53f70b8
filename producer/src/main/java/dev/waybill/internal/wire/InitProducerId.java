package dev.waybill.internal.wire;

import org.jspecify.annotations.Nullable;

/** Obtains a producer id and epoch, and fences earlier holders of a transactional id. */
public final class InitProducerId {
    /** From this version the coordinator checks who asks for a new epoch. Before it, anyone who asks gets one. */
    public static final short FIRST_VERSION_WITH_IDENTITY = 3;

    private InitProducerId() {}

    /**
     * The request.
     *
     * @param producerId with {@code epoch}, the present identity when asking for a bump, and otherwise -1
     */
    public record Call(@Nullable String transactionalId, int transactionTimeoutMs, long producerId, short epoch)
            implements Request<Reply> {
        @Override
        public Api api() {
            return Api.INIT_PRODUCER_ID;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.string(transactionalId);
            out.int32(transactionTimeoutMs);
            if (version >= FIRST_VERSION_WITH_IDENTITY) {
                out.int64(producerId);
                out.int16(epoch);
            }
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            Reply reply = new Reply(in.error(), in.int64(), in.int16(), throttleMs);
            in.endStruct();
            if (reply.error == ErrorCode.NONE && (reply.producerId < 0 || reply.epoch < 0)) {
                throw new MalformedReplyException("it grants a negative producer id or epoch");
            }
            return reply;
        }
    }

    /** The reply. */
    public record Reply(ErrorCode error, long producerId, short epoch, int throttleMs) implements Throttled {}
}
