package dev.waybill.internal.wire;

import java.util.List;

/** Proposes a SASL mechanism. */
public final class SaslHandshake {
    private SaslHandshake() {}

    /** The request. */
    public record Call(String mechanism) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.SASL_HANDSHAKE;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.string(mechanism);
        }

        @Override
        public Reply read(WireReader in, short version) {
            return new Reply(in.error(), in.array(in::string));
        }
    }

    /** The reply, with the mechanisms that the listener has enabled. */
    public record Reply(ErrorCode error, List<String> mechanisms) {}
}
