package dev.waybill.internal.net.tls;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.net.channel.ExplainedException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.SslAuthenticationException;

/** Says why a TLS handshake failed and which setting to change. The JDK tells most causes apart only by their text. */
final class TlsFailures {
    private TlsFailures() {}

    static IOException ofHandshake(Endpoint endpoint, Exception failure) {
        if (mentions(failure, "internal_error") && failure.getCause() instanceof RuntimeException thrown) {
            // Java 25 wraps what our own trust or key manager threw, and names the alert that it sent because of that.
            return ofHandshake(endpoint, thrown);
        }
        String message = "The TLS handshake with " + endpoint + " failed: ";
        if (mentions(failure, "close_notify", "user_canceled", "internal_error")) {
            // This is what a broker says when it shuts down or drops the connection, so another try may succeed.
            return new ExplainedException(new NetworkException(message + failure.getMessage(), failure));
        }
        return new ExplainedException(new SslAuthenticationException(
                message + advice(endpoint, failure) + " (" + failure.getMessage() + ")", failure));
    }

    private static String advice(Endpoint endpoint, Exception failure) {
        if (failure instanceof RuntimeException) {
            return "a trust manager, key manager or engine threw. Check ssl.truststore.* and ssl.engine.factory.class";
        } else if (causedBy(failure, CertificateExpiredException.class)) {
            return "its certificate has expired. Renew it, or check this machine's clock";
        } else if (causedBy(failure, CertificateNotYetValidException.class)) {
            return "its certificate is not valid yet. Check this machine's clock";
        } else if (mentions(failure, "No subject alternative", "No name matching")) {
            return "its certificate is not for the host name " + endpoint.host()
                    + ". Connect by a name in the certificate; an empty ssl.endpoint.identification.algorithm"
                    + " turns this check off";
        } else if (causedBy(failure, CertificateException.class)) {
            return "its certificate is not trusted. Put its issuer in ssl.truststore.location or"
                    + " ssl.truststore.certificates";
        } else if (mentions(failure, "bad_certificate", "certificate_", "unknown_ca", "unsupported_certificate")) {
            return "it requires a client certificate that is in date and from an issuer it trusts. Check"
                    + " ssl.keystore.location or ssl.keystore.key";
        } else if (mentions(failure, "protocol_version", "protocol version", "No appropriate protocol")) {
            return "there is no TLS version that both sides allow. Check ssl.enabled.protocols and ssl.cipher.suites";
        } else if (mentions(failure, "Unrecognized", "unrecognized SSL", "plaintext connection")) {
            return "it does not speak TLS. Check the port and security.protocol";
        }
        return "check ssl.cipher.suites, ssl.enabled.protocols and, if it requires a client certificate,"
                + " ssl.keystore.location";
    }

    private static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
        return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .limit(10)
                .anyMatch(type::isInstance);
    }

    private static boolean mentions(Throwable failure, String... phrases) {
        return Stream.of(phrases).anyMatch(String.valueOf(failure.getMessage())::contains);
    }
}
