package dev.waybill.internal.net.tls;

import static org.apache.kafka.common.config.SslConfigs.SSL_CIPHER_SUITES_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_ENABLED_PROTOCOLS_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_KEYMANAGER_ALGORITHM_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_PROTOCOL_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_PROVIDER_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_SECURE_RANDOM_IMPLEMENTATION_CONFIG;
import static org.apache.kafka.common.config.SslConfigs.SSL_TRUSTMANAGER_ALGORITHM_CONFIG;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.UnrecoverableKeyException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes engines from the {@code ssl.*} settings, with the key and trust stores as they are on disk at that moment. */
final class StoreEngines {
    private static final Logger LOG = LoggerFactory.getLogger(StoreEngines.class);

    private interface Lookup<T> {
        T find(String name) throws GeneralSecurityException;
    }

    private final AbstractConfig config;
    private final Store keys;
    private final Store trust;

    @GuardedBy("this")
    private SSLContext context;

    @GuardedBy("this")
    private boolean stale;

    @GuardedBy("this")
    private @Nullable String lastWarning;

    /** Loads the stores, and throws {@link ConfigException} if they or the settings cannot be used. */
    StoreEngines(AbstractConfig config) {
        this.config = config;
        keys = Store.ofKeys(config);
        trust = Store.ofTrust(config);
        keys.reread();
        trust.reread();
        context = newContext();
        restrict(context.createSSLEngine());
    }

    SSLEngine create(String host, int port, @Nullable String endpointIdentification) {
        SSLEngine engine = currentContext().createSSLEngine(host, port);
        engine.setUseClientMode(true);
        restrict(engine);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm(endpointIdentification);
        engine.setSSLParameters(parameters);
        return engine;
    }

    /** A store caught halfway through its replacement must not stop a producer that has a working one. */
    private synchronized SSLContext currentContext() {
        try {
            stale |= keys.reread();
            stale |= trust.reread();
            if (stale) {
                context = newContext();
                stale = false;
                LOG.info("A key or trust store has changed on disk; new connections use it");
            }
            lastWarning = null;
        } catch (ConfigException e) {
            if (!Objects.equals(lastWarning, e.getMessage())) {
                lastWarning = e.getMessage();
                LOG.warn("{}. The stores loaded before stay in use", lastWarning);
            }
        }
        return context;
    }

    private SSLContext newContext() {
        KeyManager[] keyManagers = keyManagers();
        TrustManager[] trustManagers = trustManagers();
        SecureRandom random = isSet(SSL_SECURE_RANDOM_IMPLEMENTATION_CONFIG)
                ? lookUp(SSL_SECURE_RANDOM_IMPLEMENTATION_CONFIG, SecureRandom::getInstance)
                : null;
        String protocol = config.getString(SSL_PROTOCOL_CONFIG);
        Lookup<SSLContext> initialized = name -> {
            SSLContext created = isSet(SSL_PROVIDER_CONFIG)
                    ? SSLContext.getInstance(protocol, name)
                    : SSLContext.getInstance(protocol);
            created.init(keyManagers, trustManagers, random);
            return created;
        };
        return lookUp(isSet(SSL_PROVIDER_CONFIG) ? SSL_PROVIDER_CONFIG : SSL_PROTOCOL_CONFIG, initialized);
    }

    /** Asks the algorithm even without a store, because a provider's own may fetch its keys from elsewhere. */
    private KeyManager[] keyManagers() {
        KeyStore store = keys.load();
        return lookUp(SSL_KEYMANAGER_ALGORITHM_CONFIG, algorithm -> {
            KeyManagerFactory factory = KeyManagerFactory.getInstance(algorithm);
            try {
                factory.init(store, store == null ? null : keys.keyPassword());
            } catch (UnrecoverableKeyException e) {
                throw new ConfigException("Cannot decrypt the key in ssl.keystore.location: check ssl.key.password");
            }
            return factory.getKeyManagers();
        });
    }

    private TrustManager[] trustManagers() {
        KeyStore store = trust.load();
        return lookUp(SSL_TRUSTMANAGER_ALGORITHM_CONFIG, algorithm -> {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(algorithm);
            factory.init(store);
            return factory.getTrustManagers();
        });
    }

    private void restrict(SSLEngine engine) {
        restrict(SSL_ENABLED_PROTOCOLS_CONFIG, engine::setEnabledProtocols);
        restrict(SSL_CIPHER_SUITES_CONFIG, engine::setEnabledCipherSuites);
    }

    private void restrict(String setting, Consumer<String[]> setter) {
        List<String> names = config.getList(setting);
        if (names == null || names.isEmpty()) {
            return;
        }
        try {
            setter.accept(names.toArray(String[]::new));
        } catch (IllegalArgumentException e) {
            throw new ConfigException(setting, names, e.getMessage());
        }
    }

    private <T> T lookUp(String setting, Lookup<T> lookup) {
        try {
            return lookup.find(config.getString(setting));
        } catch (GeneralSecurityException e) {
            throw new ConfigException(setting, config.getString(setting), e.getMessage());
        }
    }

    private boolean isSet(String setting) {
        String value = config.getString(setting);
        return value != null && !value.isEmpty();
    }
}
