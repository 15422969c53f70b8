package dev.waybill.internal.net;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.net.channel.Layer;
import dev.waybill.internal.net.channel.SetupChannel;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.SaslHandshake;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;

/**
 * Tells a wrong {@code security.protocol} from a broker that is merely going down. A plaintext listener that is offered
 * TLS just hangs up, and so does a SASL listener that gets no login. Taking every hang-up for that mistake would fail
 * records that a retry would deliver, so each suspicion is settled by one harmless question.
 */
final class ProtocolCheck {
    private final LoopContext loopContext;
    private final Security security;
    private final Set<String> mayWantSasl = new HashSet<>();

    ProtocolCheck(LoopContext loopContext, Security security) {
        this.loopContext = loopContext;
        this.security = security;
    }

    /** Notes that a listener told its versions and then hung up at the first real request. */
    void suspectSasl(Endpoint endpoint) {
        mayWantSasl.add(endpoint.address());
    }

    /** Continues unless the listener, being under suspicion, turns out to require a login. */
    void ruleOutSasl(SetupChannel setupChannel, ApiVersions.Reply versions, Runnable then) {
        short version = versions.highest(Api.SASL_HANDSHAKE);
        if (!mayWantSasl.remove(setupChannel.endpoint().address()) || version < 0) {
            then.run();
            return;
        }
        // A SASL listener answers an unknown mechanism with those it has; any other says that it expects no login.
        setupChannel.ask(new SaslHandshake.Call("NONE"), version, reply -> {
            if (reply.error() == ErrorCode.UNSUPPORTED_SASL_MECHANISM
                    && !reply.mechanisms().isEmpty()) {
                setupChannel.fail(new SaslAuthenticationException(setupChannel.endpoint()
                        + " requires a SASL login: set security.protocol=SASL_" + security.protocol()
                        + ", sasl.mechanism (one of " + reply.mechanisms() + ") and sasl.jaas.config"));
            } else {
                then.run();
            }
        });
    }

    /**
     * Asks a listener that hung up during the TLS handshake for its versions, in the clear. The question names no
     * client, and its connection carries nothing else.
     *
     * @param verdict receives the mistake if there was an answer, and {@code hangUp} if not
     * @return the probing connection, for the caller to close
     */
    FramedSocket ruleOutPlaintext(Endpoint endpoint, KafkaException hangUp, Consumer<KafkaException> verdict) {
        return new PlaintextProbe(endpoint, hangUp, verdict).start();
    }

    private final class PlaintextProbe implements FramedSocket.Owner {
        private final Endpoint endpoint;
        private final KafkaException hangUp;
        private final Consumer<KafkaException> verdict;
        private final FramedSocket socket;

        PlaintextProbe(Endpoint endpoint, KafkaException hangUp, Consumer<KafkaException> verdict) {
            this.endpoint = endpoint;
            this.hangUp = hangUp;
            this.verdict = verdict;
            socket = new FramedSocket(loopContext, endpoint, "", this);
        }

        FramedSocket start() {
            socket.open(Layer.NONE);
            return socket;
        }

        @Override
        public void onOpen() {
            socket.send(new RoundTrip<>(new ApiVersions.Call("", "", null, -1), (short) 0, () -> {}, this::onReply));
        }

        @Override
        public void onFailed(Throwable problem) {
            verdict.accept(hangUp);
        }

        private void onReply(ApiVersions.Reply unused) {
            verdict.accept(new SslAuthenticationException(endpoint
                    + " speaks plaintext, not TLS: use the port of a TLS listener, or set security.protocol="
                    + security.protocol().replace("SSL", "PLAINTEXT")));
        }
    }
}
