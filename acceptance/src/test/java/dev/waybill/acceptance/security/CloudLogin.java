package dev.waybill.acceptance.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.Provider;
import java.security.Security;
import java.util.Arrays;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.TextInputCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.spi.LoginModule;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslClientFactory;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import javax.security.sasl.SaslServerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Plugs in as cloud services do: a login module that registers a mechanism of its own, whose client gets its key from
 * the user's callback handler. The broker speaks first, with a challenge that the client returns with the key.
 */
public final class CloudLogin implements LoginModule {
    static final String MECHANISM = "CLOUD";
    static final String KEY = Secrets.of("cloud");

    static {
        Security.addProvider(new Registration());
    }

    @Override
    public void initialize(Subject subject, CallbackHandler handler, Map<String, ?> shared, Map<String, ?> options) {}

    @Override
    public boolean login() {
        return true;
    }

    @Override
    public boolean commit() {
        return true;
    }

    @Override
    public boolean abort() {
        return true;
    }

    @Override
    public boolean logout() {
        return true;
    }

    private static final class Registration extends Provider {
        private static final long serialVersionUID = 1L;

        Registration() {
            super(MECHANISM, "1", "A SASL mechanism for tests");
            put("SaslClientFactory." + MECHANISM, Factory.class.getName());
            put("SaslServerFactory." + MECHANISM, Factory.class.getName());
        }
    }

    /** Makes either side. */
    public static final class Factory implements SaslClientFactory, SaslServerFactory {
        @Override
        public SaslClient createSaslClient(
                String[] names, String user, String service, String host, Map<String, ?> props, CallbackHandler keys) {
            return new Side(keys);
        }

        @Override
        public SaslServer createSaslServer(
                String name, String service, String host, Map<String, ?> props, CallbackHandler unused) {
            return new Side(unused);
        }

        @Override
        public String[] getMechanismNames(Map<String, ?> props) {
            return new String[] {MECHANISM};
        }
    }

    private static final class Side implements SaslClient, SaslServer {
        private final CallbackHandler handler;
        private boolean complete;

        Side(CallbackHandler handler) {
            this.handler = handler;
        }

        @Override
        public byte[] evaluateChallenge(byte[] challenge) throws SaslException {
            TextInputCallback key = new TextInputCallback("key");
            try {
                handler.handle(new Callback[] {key});
            } catch (IOException | UnsupportedCallbackException e) {
                throw new SaslException("no key", e);
            }
            complete = true;
            return (new String(challenge, UTF_8) + key.getText()).getBytes(UTF_8);
        }

        @Override
        public byte[] evaluateResponse(byte[] response) throws SaslException {
            if (response.length == 0) {
                return "challenge".getBytes(UTF_8);
            } else if (!Arrays.equals(response, ("challenge" + KEY).getBytes(UTF_8))) {
                throw new SaslException("wrong key");
            }
            complete = true;
            return new byte[0];
        }

        @Override
        public boolean hasInitialResponse() {
            return false;
        }

        @Override
        public boolean isComplete() {
            return complete;
        }

        @Override
        public String getMechanismName() {
            return MECHANISM;
        }

        @Override
        public String getAuthorizationID() {
            return "alice";
        }

        @Override
        public @Nullable Object getNegotiatedProperty(String name) {
            return null;
        }

        @Override
        public byte[] wrap(byte[] bytes, int offset, int length) {
            throw new IllegalStateException("no security layer");
        }

        @Override
        public byte[] unwrap(byte[] bytes, int offset, int length) {
            throw new IllegalStateException("no security layer");
        }

        @Override
        public void dispose() {}
    }
}
