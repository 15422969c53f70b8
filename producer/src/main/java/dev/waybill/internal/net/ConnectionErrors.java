package dev.waybill.internal.net;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.net.channel.ExplainedException;
import dev.waybill.internal.wire.MalformedReplyException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.NetworkException;

/** Words the failure of a connection for the user: the address, the cause and the remedy. */
final class ConnectionErrors {
    private ConnectionErrors() {}

    /** True if the connection was closed or reset from the other side, with no reason given. */
    static boolean isHangUp(Throwable problem) {
        return problem instanceof IOException
                && !(problem instanceof ExplainedException)
                && !(problem instanceof ProtocolException);
    }

    /**
     * Explains a problem.
     *
     * @param moment when it arose and what that suggests, to follow "closed the connection"; may be empty
     */
    static KafkaException explain(Endpoint endpoint, FramedSocket.Stage stage, String moment, Throwable problem) {
        if (problem instanceof KafkaException explained) {
            return explained;
        } else if (problem instanceof ExplainedException explained) {
            return explained.explanation();
        }
        Throwable cause = problem instanceof UncheckedIOException unchecked ? unchecked.getCause() : problem;
        return new NetworkException(describe(endpoint, stage, moment, cause == null ? problem : cause), cause);
    }

    static KafkaException garbled(Endpoint endpoint, MalformedReplyException problem) {
        return new NetworkException(
                endpoint + " sent a garbled reply. " + problem.getMessage() + ". Check " + listenerAt(endpoint),
                problem);
    }

    private static String describe(Endpoint endpoint, FramedSocket.Stage stage, String moment, Throwable problem) {
        if (problem instanceof UnknownHostException) {
            return "unknown host " + endpoint.host() + " (" + endpoint + "): check DNS and " + sourceOf(endpoint);
        } else if (problem instanceof ProtocolException) {
            return endpoint + " " + problem.getMessage() + ": check " + listenerAt(endpoint);
        } else if (!(problem instanceof IOException)) {
            return "the connection to " + endpoint + " failed: " + problem;
        } else if (stage == FramedSocket.Stage.CONNECTING) {
            return (isRefusal(problem)
                            ? "connection refused by " + endpoint
                            : "cannot connect to " + endpoint + " (" + problem.getMessage() + ")")
                    + ": check that the broker is running, and " + sourceOf(endpoint);
        }
        String how = problem instanceof EOFException ? "" : " (" + problem.getMessage() + ")";
        return endpoint + " closed the connection" + how + moment;
    }

    private static boolean isRefusal(Throwable problem) {
        return problem instanceof ConnectException
                && !String.valueOf(problem.getMessage()).contains("timed out");
    }

    private static String listenerAt(Endpoint endpoint) {
        return "that " + sourceOf(endpoint) + " names the port of a Kafka listener, and any proxy in front of it";
    }

    private static String sourceOf(Endpoint endpoint) {
        return endpoint.isBootstrap() ? "bootstrap.servers" : "the broker's advertised.listeners";
    }
}
