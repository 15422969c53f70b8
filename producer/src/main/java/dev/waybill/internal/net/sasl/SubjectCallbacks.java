package dev.waybill.internal.net.sasl;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.sasl.AuthorizeCallback;
import javax.security.sasl.RealmCallback;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.SaslExtensions;
import org.apache.kafka.common.security.auth.SaslExtensionsCallback;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;
import org.apache.kafka.common.security.scram.ScramExtensionsCallback;

/** The handler used when the user names none. It answers from where Kafka's login modules leave their credentials. */
final class SubjectCallbacks implements AuthenticateCallbackHandler {
    private final Subject subject;

    SubjectCallbacks(Subject subject) {
        this.subject = subject;
    }

    /** The token that lasts longest. A login of the user's own may hold two while it refreshes. */
    static Optional<OAuthBearerToken> token(Subject subject) {
        return subject.getPrivateCredentials(OAuthBearerToken.class).stream()
                .max(Comparator.comparingLong(OAuthBearerToken::lifetimeMs));
    }

    @Override
    public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
        for (Callback callback : callbacks) {
            answer(callback);
        }
    }

    private void answer(Callback callback) throws UnsupportedCallbackException {
        if (callback instanceof NameCallback name) {
            name.setName(first(subject.getPublicCredentials(String.class)).orElse(name.getDefaultName()));
        } else if (callback instanceof PasswordCallback password) {
            password.setPassword(first(subject.getPrivateCredentials(String.class))
                    .orElseThrow(() -> missing(callback, "password, key table or ticket"))
                    .toCharArray());
        } else if (callback instanceof OAuthBearerTokenCallback token) {
            token.token(token(subject).orElseThrow(() -> missing(callback, "token")));
        } else if (callback instanceof SaslExtensionsCallback extensions) {
            first(subject.getPublicCredentials(SaslExtensions.class)).ifPresent(extensions::extensions);
        } else if (callback instanceof ScramExtensionsCallback extensions) {
            extensions.extensions(scramExtensions());
        } else if (callback instanceof RealmCallback realm) {
            realm.setText(realm.getDefaultText());
        } else if (callback instanceof AuthorizeCallback authorize) {
            authorize.setAuthorized(authorize.getAuthenticationID().equals(authorize.getAuthorizationID()));
        } else {
            throw new UnsupportedCallbackException(
                    callback, callback.getClass().getName() + " needs a callback handler class of your own");
        }
    }

    private Map<String, String> scramExtensions() {
        Map<String, String> extensions = new HashMap<>();
        for (Map<?, ?> credential : subject.getPublicCredentials(Map.class)) {
            credential.forEach((name, value) -> extensions.put(String.valueOf(name), String.valueOf(value)));
        }
        return extensions;
    }

    private static <T> Optional<T> first(Set<T> credentials) {
        return credentials.stream().findFirst();
    }

    private static UnsupportedCallbackException missing(Callback callback, String what) {
        return new UnsupportedCallbackException(callback, "sasl.jaas.config provides no " + what);
    }

    @Override
    public void configure(Map<String, ?> configs, String mechanism, List<AppConfigurationEntry> entries) {}

    @Override
    public void close() {}
}
