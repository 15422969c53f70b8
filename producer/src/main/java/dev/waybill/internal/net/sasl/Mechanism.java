package dev.waybill.internal.net.sasl;

import static org.apache.kafka.common.config.SaslConfigs.GSSAPI_MECHANISM;

import dev.waybill.internal.model.Endpoint;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.security.Principal;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.auth.Subject;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.jspecify.annotations.Nullable;

/**
 * Our side of one SASL exchange: challenges in, responses out. It runs user code and may reach a KDC, so it is called
 * off the network thread, one call at a time.
 */
final class Mechanism {
    private final String name;
    private final Endpoint endpoint;
    private final Map<String, Object> settings;
    private final Credentials credentials;
    private final @Nullable CallbackHandler handler;
    private @Nullable Subject subject;
    private @Nullable SaslClient client;

    Mechanism(
            String name,
            Endpoint endpoint,
            Map<String, Object> settings,
            Credentials credentials,
            @Nullable CallbackHandler handler) {
        this.name = name;
        this.endpoint = endpoint;
        this.settings = settings;
        this.credentials = credentials;
        this.handler = handler;
    }

    String name() {
        return name;
    }

    /** Returns the first bytes to send. */
    byte[] begin() {
        subject = credentials.subject();
        return asSubject(() -> {
            client = newClient(Objects.requireNonNullElseGet(subject, Subject::new));
            byte[] first = client.hasInitialResponse() ? client.evaluateChallenge(new byte[0]) : null;
            return first != null ? first : new byte[0];
        });
    }

    /** Returns the next bytes to send, or nothing if the exchange has succeeded. */
    Optional<byte[]> respond(byte[] challenge) {
        SaslClient begun = Objects.requireNonNull(client);
        return asSubject(() -> {
            byte[] response = begun.isComplete() ? null : begun.evaluateChallenge(challenge);
            if (response != null) {
                return Optional.of(response);
            } else if (!begun.isComplete()) {
                throw new SaslException("the mechanism stopped before it was complete");
            }
            begun.dispose();
            return Optional.empty();
        });
    }

    private SaslClient newClient(Subject user) throws SaslException, UnknownHostException {
        boolean kerberos = name.equals(GSSAPI_MECHANISM);
        String principal = kerberos
                ? user.getPrincipals().stream()
                        .map(Principal::getName)
                        .findFirst()
                        .orElse(null)
                : null;
        // A Kerberos service is known by a host name, so an IP address is looked up in reverse.
        String host = kerberos ? InetAddress.getByName(endpoint.host()).getHostName() : endpoint.host();
        SaslClient created = Sasl.createSaslClient(
                new String[] {name},
                principal,
                credentials.serviceName(),
                host,
                settings,
                handler != null ? handler : new SubjectCallbacks(user));
        if (created == null) {
            throw new SaslException("no login module or security provider offers this sasl.mechanism");
        }
        return created;
    }

    private <T> T asSubject(PrivilegedExceptionAction<T> step) {
        try {
            return Subject.doAs(subject, step);
        } catch (PrivilegedActionException e) {
            throw explain(e.getException());
        } catch (RuntimeException | LinkageError e) {
            throw explain(e);
        }
    }

    private KafkaException explain(Throwable failure) {
        List<Throwable> causes = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(10)
                .toList();
        String message = "The " + name + " login to " + endpoint + " failed on our side: "
                + causes.stream()
                        .map(cause -> Objects.requireNonNullElseGet(cause.getMessage(), cause::toString))
                        .distinct()
                        .collect(Collectors.joining(": "));
        return causes.stream().anyMatch(Mechanism::isOutage)
                ? new NetworkException(message, failure)
                : new SaslAuthenticationException(
                        message + ". Check sasl.mechanism and sasl.jaas.config"
                                + (name.equals(GSSAPI_MECHANISM) ? ", and sasl.kerberos.service.name" : ""),
                        failure);
    }

    /** A KDC or credential service that cannot be reached has refused nothing. */
    private static boolean isOutage(Throwable cause) {
        return cause instanceof SocketException
                || cause instanceof InterruptedIOException
                || cause instanceof UnknownHostException;
    }
}
