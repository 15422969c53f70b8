package dev.waybill.internal.net.sasl;

import static org.apache.kafka.common.config.SaslConfigs.GSSAPI_MECHANISM;
import static org.apache.kafka.common.config.SaslConfigs.SASL_CLIENT_CALLBACK_HANDLER_CLASS;
import static org.apache.kafka.common.config.SaslConfigs.SASL_JAAS_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_KERBEROS_SERVICE_NAME;
import static org.apache.kafka.common.config.SaslConfigs.SASL_LOGIN_CALLBACK_HANDLER_CLASS;
import static org.apache.kafka.common.config.SaslConfigs.SASL_LOGIN_CLASS;
import static org.apache.kafka.common.config.SaslConfigs.SASL_MECHANISM;
import static org.apache.kafka.common.config.SaslConfigs.SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL;

import dev.waybill.internal.net.channel.Authenticator;
import dev.waybill.internal.net.channel.Extensions;
import dev.waybill.internal.net.channel.SetupChannel;
import dev.waybill.internal.wire.ApiVersions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.LongConsumer;
import javax.security.auth.Subject;
import javax.security.auth.login.LoginException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.Login;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.jspecify.annotations.Nullable;

/** A producer's SASL login and callback handlers, built from the {@code sasl.*} settings. */
public final class SaslAuthenticator implements Authenticator {
    private final AbstractConfig config;
    private final Map<String, Object> settings;
    private final String mechanism;
    private final Jaas jaas;

    /** Newest first, which is the order to close them in. */
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    private final @Nullable AuthenticateCallbackHandler clientHandler;
    private final Credentials credentials;

    private SaslAuthenticator(AbstractConfig config, String threadName) {
        this.config = config;
        settings = Extensions.settings(config);
        mechanism = config.getString(SASL_MECHANISM);
        jaas = Jaas.of(config.getPassword(SASL_JAAS_CONFIG));
        try {
            AuthenticateCallbackHandler handler = handlerNamedBy(SASL_CLIENT_CALLBACK_HANDLER_CLASS);
            clientHandler = handler == null ? null : configured(handler);
            credentials = obtainCredentials(threadName);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Logs in on the calling thread, which may reach a token endpoint or a KDC. */
    public static Authenticator load(AbstractConfig config, String clientId) {
        return new SaslAuthenticator(config, "waybill-login-" + clientId);
    }

    @Override
    public void logIn(SetupChannel setupChannel, ApiVersions.Reply versions, boolean again, LongConsumer then) {
        Mechanism client = new Mechanism(mechanism, setupChannel.endpoint(), settings, credentials, clientHandler);
        new SaslExchange(setupChannel, versions, client, again, then).start();
    }

    @Override
    public void close() {
        while (!resources.isEmpty()) {
            Extensions.close(resources.pop());
        }
    }

    private Credentials obtainCredentials(String threadName) {
        AuthenticateCallbackHandler handler = configured(loginHandler());
        Login custom = Extensions.create(config, SASL_LOGIN_CLASS, Login.class);
        try {
            if (custom != null) {
                resources.push(custom::close);
                custom.configure(settings, Jaas.CONTEXT, jaas, handler);
                custom.login();
                return new Credentials.Custom(custom);
            }
            RefreshedCredentials own =
                    new RefreshedCredentials(jaas, handler, new Renewal(config, jaas), serviceName(), threadName);
            resources.push(own::close);
            return own;
        } catch (LoginException e) {
            // JAAS puts the whole stack trace of a module's unchecked exception into the message.
            String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new SaslAuthenticationException(
                    "The " + mechanism + " login failed: " + reason + ". Check " + SASL_JAAS_CONFIG
                            + (isOAuth() ? " and the sasl.oauthbearer.* settings" : ""),
                    e);
        }
    }

    private AuthenticateCallbackHandler loginHandler() {
        AuthenticateCallbackHandler named = handlerNamedBy(SASL_LOGIN_CALLBACK_HANDLER_CLASS);
        if (named != null) {
            return named;
        } else if (!isOAuth()) {
            return new SubjectCallbacks(new Subject());
        }
        return config.getString(SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL) != null
                ? new OAuthBearerLoginCallbackHandler()
                : new UnsecuredTokens();
    }

    private String serviceName() {
        if (!mechanism.equals(GSSAPI_MECHANISM)) {
            return "kafka";
        }
        String inJaas = jaas.option("serviceName");
        String inConfig = config.getString(SASL_KERBEROS_SERVICE_NAME);
        String name = inJaas != null ? inJaas : inConfig;
        if (name == null) {
            throw new ConfigException("sasl.mechanism is GSSAPI (the default), which needs "
                    + SASL_KERBEROS_SERVICE_NAME + ": set that, or the mechanism that your login module is for");
        } else if (inConfig != null && !inConfig.equals(name)) {
            throw new ConfigException(
                    SASL_KERBEROS_SERVICE_NAME, inConfig, "it differs from the JAAS option serviceName, " + name);
        }
        return name;
    }

    private @Nullable AuthenticateCallbackHandler handlerNamedBy(String setting) {
        return Extensions.create(config, setting, AuthenticateCallbackHandler.class);
    }

    private AuthenticateCallbackHandler configured(AuthenticateCallbackHandler handler) {
        resources.push(handler::close);
        handler.configure(settings, mechanism, jaas.entries());
        return handler;
    }

    private boolean isOAuth() {
        return mechanism.equals(OAuthBearerLoginModule.OAUTHBEARER_MECHANISM);
    }
}
