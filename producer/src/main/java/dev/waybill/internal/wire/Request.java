package dev.waybill.internal.wire;

/**
 * One call to a broker, which knows how to write itself and to read its own reply. {@link Frames} adds the headers.
 *
 * @param <R> the reply
 */
public interface Request<R> {
    Api api();

    /** The lowest version that can carry all that this request says. */
    default short minVersion() {
        return api().minVersion();
    }

    /** Writes the body, in a version from {@link #minVersion} to the highest of {@link #api}. */
    void write(WireWriter out, short version);

    /**
     * Reads the body of the reply to this request.
     *
     * @throws MalformedReplyException if it is not a well-formed answer to what was asked
     */
    R read(WireReader in, short version);

    /** False if the broker stays silent, as it does for a produce request with {@code acks=0}. */
    default boolean expectsReply() {
        return true;
    }
}
