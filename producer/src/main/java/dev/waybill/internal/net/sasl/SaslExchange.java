package dev.waybill.internal.net.sasl;

import dev.waybill.internal.net.channel.SetupChannel;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ApiVersions;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.SaslAuthenticate;
import dev.waybill.internal.wire.SaslHandshake;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** One login on one connection: agrees the mechanism, then carries its bytes back and forth until it is satisfied. */
final class SaslExchange {
    private final SetupChannel setupChannel;
    private final ApiVersions.Reply versions;
    private final Mechanism mechanism;
    private final boolean again;
    private final LongConsumer then;

    SaslExchange(
            SetupChannel setupChannel,
            ApiVersions.Reply versions,
            Mechanism mechanism,
            boolean again,
            LongConsumer then) {
        this.setupChannel = setupChannel;
        this.versions = versions;
        this.mechanism = mechanism;
        this.again = again;
        this.then = then;
    }

    void start() {
        for (Api api : List.of(Api.SASL_HANDSHAKE, Api.SASL_AUTHENTICATE)) {
            if (versions.highest(api) < 0) {
                setupChannel.fail(new UnsupportedVersionException("Cannot log in with SASL: " + setupChannel.endpoint()
                        + versions.mismatch(api, api.minVersion())));
                return;
            }
        }
        setupChannel.ask(new SaslHandshake.Call(mechanism.name()), versions.highest(Api.SASL_HANDSHAKE), reply -> {
            if (reply.error() == ErrorCode.NONE) {
                setupChannel.offload(mechanism::begin, this::send);
            } else {
                setupChannel.fail(errorOf(reply));
            }
        });
    }

    private void send(byte[] response) {
        setupChannel.ask(
                new SaslAuthenticate.Call(response), versions.highest(Api.SASL_AUTHENTICATE), this::onChallenge);
    }

    private void onChallenge(SaslAuthenticate.Reply reply) {
        if (reply.error() != ErrorCode.NONE) {
            setupChannel.fail(errorOf(reply));
            return;
        }
        setupChannel.offload(
                () -> mechanism.respond(reply.bytes()),
                response -> response.ifPresentOrElse(this::send, () -> then.accept(reply.sessionLifetimeMs())));
    }

    private KafkaException errorOf(SaslHandshake.Reply reply) {
        if (again) {
            // A broker renews a session at most once a second. A new connection gets a session regardless.
            return new NetworkException(
                    setupChannel.endpoint() + " would not renew the SASL session: " + reply.error());
        } else if (reply.error() == ErrorCode.UNSUPPORTED_SASL_MECHANISM) {
            return new UnsupportedSaslMechanismException(setupChannel.endpoint() + " does not offer " + mechanism.name()
                    + ": set sasl.mechanism to one of " + reply.mechanisms());
        }
        return new IllegalSaslStateException(setupChannel.endpoint() + " expects no SASL login (" + reply.error()
                + "): set security.protocol to PLAINTEXT or SSL, or use the port of a SASL listener");
    }

    private KafkaException errorOf(SaslAuthenticate.Reply reply) {
        String message = setupChannel.endpoint() + " refused the " + mechanism.name() + " login: "
                + (reply.message() != null ? reply.message() : reply.error())
                + ". Check the credentials in sasl.jaas.config";
        return reply.error() == ErrorCode.ILLEGAL_SASL_STATE
                ? new IllegalSaslStateException(message)
                : new SaslAuthenticationException(message);
    }
}
