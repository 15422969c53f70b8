package dev.waybill.internal.link;

import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.Request;
import org.apache.kafka.common.KafkaException;

/**
 * One connection to a broker, as the engine sees it: requests go in and events come out, all on the network thread.
 * No method here calls the listener; events arrive later, from the loop.
 */
public interface Link {
    /**
     * Queues a request, which is allowed once the link is ready. The link may read the request's batch buffers until
     * it reports the request as written or the link is closed, and never after that.
     */
    void send(Request<?> request, short version);

    /** Closes at once. No event follows, and a request not yet reported as written never reaches the broker whole. */
    void close();

    /**
     * Closes without losing what was written: ends the output, and reports {@link Listener#onClosed} when the broker
     * has closed its side. A plain close can reset the connection and discard requests sent with {@code acks=0}.
     */
    void finish();

    /** What a link that is not ready waits for, such as "the TLS handshake", to complete "waiting for ...". */
    String stage();

    /** The events of one link. */
    interface Listener {
        /** The link is connected, secured and logged in, and the broker speaks these versions. */
        void onReady(ApiVersions.Reply versions);

        /** The socket has taken the last byte of the oldest request not yet reported as written. */
        void onWritten();

        /** The reply to the oldest unanswered request that expects one. It follows that request's onWritten. */
        void onReply(Object reply);

        /**
         * The link has failed and is closed. Requests not reported as written never reached the broker whole.
         *
         * @param cause its message names the address, the cause and the remedy. An AuthenticationException or an
         *     UnsupportedVersionException means that trying again cannot help; anything else is retried.
         */
        void onClosed(KafkaException cause);
    }
}
