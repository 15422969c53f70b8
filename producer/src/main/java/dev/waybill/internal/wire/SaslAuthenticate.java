package dev.waybill.internal.wire;

import org.jspecify.annotations.Nullable;

/** One round of a SASL exchange. Its bytes may be a password, so no {@code toString} here shows them. */
@SuppressWarnings("ArrayRecordComponent") // The SASL API deals in arrays, and these records are never compared.
public final class SaslAuthenticate {
    private SaslAuthenticate() {}

    /** The request. */
    public record Call(byte[] bytes) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.SASL_AUTHENTICATE;
        }

        @Override
        public void write(WireWriter out, short version) {
            out.bytes(bytes);
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            Reply reply = new Reply(in.error(), in.nullableString(), in.bytes(), version >= 1 ? in.int64() : 0);
            in.endStruct();
            return reply;
        }

        @Override
        public String toString() {
            return "SaslAuthenticate.Call";
        }
    }

    /**
     * The reply.
     *
     * @param sessionLifetimeMs the time within which the connection must authenticate again, or 0 for never
     */
    public record Reply(ErrorCode error, @Nullable String message, byte[] bytes, long sessionLifetimeMs) {
        @Override
        public String toString() {
            return "SaslAuthenticate.Reply[error=" + error + ", sessionLifetimeMs=" + sessionLifetimeMs + "]";
        }
    }
}
