package dev.waybill.internal.wire;

/** Commits or aborts the open transaction. */
public final class EndTxn {
    private EndTxn() {}

    /** The request. */
    public record Call(String transactionalId, long producerId, short epoch, boolean commit) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.END_TXN;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.string(transactionalId);
            out.int64(producerId);
            out.int16(epoch);
            out.bool(commit);
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            ErrorCode error = in.error();
            long nextProducerId = version >= 5 ? in.int64() : -1;
            short nextEpoch = version >= 5 ? in.int16() : -1;
            in.endStruct();
            return new Reply(error, nextProducerId, nextEpoch, throttleMs);
        }
    }

    /**
     * The reply.
     *
     * @param producerId with {@code epoch}, the identity for the next transaction from version 5, and otherwise -1
     */
    public record Reply(ErrorCode error, long producerId, short epoch, int throttleMs) implements Throttled {}
}
