package dev.waybill.internal.wire;

import dev.waybill.internal.model.Endpoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks which broker coordinates a consumer group or a transactional id. */
public final class FindCoordinator {
    private FindCoordinator() {}

    /** What a key names. */
    public enum KeyType {
        GROUP,
        TRANSACTION
    }

    /** The request. */
    public record Call(KeyType type, String key) implements Request<Reply> {
        @Override
        public Api api() {
            return Api.FIND_COORDINATOR;
        }

        @Override
        public void write(WireWriter out, short version) {
            if (version <= 3) {
                out.string(key);
            }
            out.int8(type == KeyType.GROUP ? 0 : 1);
            if (version >= 4) {
                out.array(List.of(key), out::string);
            }
            out.endStruct();
        }

        @Override
        public Reply read(WireReader in, short version) {
            int throttleMs = in.int32();
            Reply reply = version <= 3 ? readSingle(in, throttleMs) : readList(in, throttleMs);
            in.endStruct();
            return reply;
        }

        private static Reply readSingle(WireReader in, int throttleMs) {
            ErrorCode error = in.error();
            String message = in.nullableString();
            return reply(error, message, readNode(in), throttleMs);
        }

        private Reply readList(WireReader in, int throttleMs) {
            if (in.count() != 1 || !in.string().equals(key)) {
                throw new MalformedReplyException("it does not answer for exactly the key asked about");
            }
            Endpoint node = readNode(in);
            Reply reply = reply(in.error(), in.nullableString(), node, throttleMs);
            in.endStruct();
            return reply;
        }

        private static Endpoint readNode(WireReader in) {
            return new Endpoint(in.int32(), in.string(), in.int32(), null);
        }

        private static Reply reply(ErrorCode error, @Nullable String message, Endpoint node, int throttleMs) {
            return new Reply(error, message, error == ErrorCode.NONE ? WireReader.checked(node) : null, throttleMs);
        }
    }

    /**
     * The reply.
     *
     * @param coordinator null exactly when there is an error
     */
    public record Reply(
            ErrorCode error,
            @Nullable String message,
            @Nullable Endpoint coordinator,
            int throttleMs) implements Throttled {}
}
