package dev.waybill.internal.wire;

import java.nio.ByteBuffer;

/** Puts requests into frames and takes replies out of them. */
public final class Frames {
    private Frames() {}

    /**
     * Encodes a request with its length and header, as the pieces of a gathering write. Record batches appear as
     * duplicates of the request's buffers, so their bytes must not change until the write has ended.
     */
    public static ByteBuffer[] encode(Request<?> request, short version, int correlationId, String clientId) {
        Api api = request.api();
        if (version < request.minVersion() || version > api.maxVersion()) {
            throw new IllegalArgumentException("This request cannot be written in version " + version + " of " + api);
        }
        WireWriter out = new WireWriter(api.isFlexible(version));
        out.int16(api.key());
        out.int16(version);
        out.int32(correlationId);
        out.classicString(clientId);
        out.endStruct();
        request.write(out, version);
        return out.toFrame();
    }

    /**
     * Decodes the reply to {@code request}. The buffer is left as it was, and the reply keeps no reference to it.
     *
     * @throws MalformedReplyException naming the cause, whatever is wrong with the bytes
     */
    public static <R> R decode(Request<R> request, short version, int correlationId, ByteBuffer frameWithoutLength) {
        Api api = request.api();
        WireReader in = new WireReader(frameWithoutLength.slice(), api.isFlexible(version));
        try {
            readHeader(in, api, correlationId);
            R reply = request.read(in, version);
            if (in.remaining() > 0) {
                throw new MalformedReplyException("it has " + in.remaining() + " bytes after its last field");
            }
            return reply;
        } catch (MalformedReplyException e) {
            throw new MalformedReplyException(
                    "The reply to " + api + " version " + version + " is malformed: " + e.getMessage());
        }
    }

    private static void readHeader(WireReader in, Api api, int correlationId) {
        int answered = in.int32();
        if (answered != correlationId) {
            throw new MalformedReplyException(
                    "it has the wrong correlation id, " + answered + " instead of " + correlationId);
        }
        // This one header never has tags, so that it can be read before any version is agreed.
        if (api != Api.API_VERSIONS) {
            in.endStruct();
        }
    }
}
