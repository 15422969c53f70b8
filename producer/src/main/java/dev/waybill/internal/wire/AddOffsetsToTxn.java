package dev.waybill.internal.wire;

/** Makes a group's offsets part of the open transaction. Only {@code transaction.version} 1 needs it. */
public final class AddOffsetsToTxn {
    private AddOffsetsToTxn() {}

    /** The request. */
    public record Call(String transactionalId, long producerId, short epoch, String groupId) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.ADD_OFFSETS_TO_TXN;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.string(transactionalId);
            out.int64(producerId);
            out.int16(epoch);
            out.string(groupId);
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
