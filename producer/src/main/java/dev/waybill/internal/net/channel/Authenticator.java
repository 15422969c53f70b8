package dev.waybill.internal.net.channel;

import dev.waybill.internal.wire.ApiVersions;
import java.util.function.LongConsumer;

/** A producer's credentials, with which each of its connections logs in. */
public interface Authenticator {
    /**
     * Logs a connection in, or fails it.
     *
     * @param versions what the broker speaks
     * @param again whether the connection is renewing its session
     * @param then receives the milliseconds for which the session is valid, or 0 if it has no end
     */
    void logIn(SetupChannel setupChannel, ApiVersions.Reply versions, boolean again, LongConsumer then);

    void close();
}
