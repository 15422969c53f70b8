package dev.waybill.acceptance.security;

import static dev.waybill.acceptance.security.SecureCluster.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.security.SecureCluster.Listener;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.TextInputCallback;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import javax.security.auth.login.LoginException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.Login;
import org.apache.kafka.common.security.auth.SecurityProviderCreator;
import org.apache.kafka.common.security.auth.SslEngineFactory;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** Security classes of the user's own. Each finds the test's {@link Diary} among the settings it is given. */
public class ExtensionsTest extends SecurityCase {
    private final Diary diary = new Diary(new ConcurrentLinkedQueue<>());

    ExtensionsTest(SecureCluster cluster) {
        super(cluster);
    }

    @Test
    void aMechanismWithItsOwnModuleAndHandler() throws Exception {
        assertDelivers(cloud("key=\"" + CloudLogin.KEY + "\""));

        assertThat(diary.entries())
                .contains("handle on waybill-connect-" + topic)
                .last()
                .isEqualTo("closed on waybill-connect-" + topic);
    }

    @Test
    void aHandlerThatThrowsFailsTheSendWithItsReason() throws Exception {
        assertSendFails(cloud(""))
                .isInstanceOf(SaslAuthenticationException.class)
                .hasMessageContaining("no key was configured");
    }

    @Test
    void whatWasOpenedIsClosedIfConstructionFails() throws Exception {
        Map<String, Object> settings = withEngines(cloud(""));
        settings.put("security.protocol", "SASL_SSL");
        settings.put("sasl.jaas.config", "no.such.Module required;");

        assertConstructionFails(settings).hasMessageContaining("no.such.Module");
        assertThat(diary.entries()).hasSize(2).allMatch(entry -> entry.startsWith("closed"));
    }

    @Test
    void aLoginClass() throws Exception {
        Map<String, Object> settings = cluster.settings(Listener.LOGIN, "PLAIN", "filled in by the login class");
        settings.put("sasl.login.class", VaultLogin.class);
        settings.put("diary", diary);

        assertDelivers(settings);
        assertThat(diary.entries()).containsExactly("closed on waybill-connect-" + topic);
    }

    @Test
    void anEngineFactory() throws Exception {
        Map<String, Object> settings = withEngines(cluster.settings(Listener.TLS));
        settings.remove("ssl.truststore.certificates");

        assertDelivers(settings);
        assertThat(diary.entries())
                .contains("engine for 127.0.0.1, https on waybill-connect-" + topic)
                .last()
                .isEqualTo("closed on waybill-connect-" + topic);
    }

    @Test
    void aTrustManagerThatThrowsFailsTheSendAndNotTheProducer() throws Exception {
        AtomicBoolean broken = new AtomicBoolean(true);
        Map<String, Object> settings = withEngines(cluster.settings(Listener.TLS));
        settings.put("check", (Runnable) () -> {
            if (broken.get()) {
                throw new IllegalStateException("the vault is sealed");
            }
        });
        createTopic();

        try (Producer<String, String> producer = producer(settings)) {
            assertSendFails(producer)
                    .isInstanceOf(SslAuthenticationException.class)
                    .hasMessageContaining("the vault is sealed");
            broken.set(false);
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .ignoreException(ExecutionException.class)
                    .untilAsserted(() -> send(producer, "hello"));
        }
        assertThat(stored()).containsExactly("hello");
    }

    @Test
    void aSecurityProviderIsInstalledBeforeItIsNeeded() throws Exception {
        Map<String, Object> settings = cluster.settings(Listener.TLS);
        settings.put("security.providers", OwnTrust.class.getName());
        settings.put("ssl.trustmanager.algorithm", "OWN");
        try {
            assertDelivers(settings);
        } finally {
            Security.removeProvider("OWN");
        }
    }

    private Map<String, Object> cloud(String options) throws Exception {
        Map<String, Object> settings =
                cluster.settings(Listener.LOGIN, CloudLogin.MECHANISM, CloudLogin.class, options);
        settings.put("sasl.client.callback.handler.class", KeyHandler.class);
        settings.put("diary", diary);
        return settings;
    }

    private Map<String, Object> withEngines(Map<String, Object> settings) throws Exception {
        settings.put("ssl.engine.factory.class", Engines.class);
        settings.put("check", (Runnable) () -> {});
        settings.put("trust", cluster.authority.asTrustStore("JKS"));
        settings.put("diary", diary);
        return settings;
    }

    private record Diary(Queue<String> entries) {
        static Diary in(Map<String, ?> settings) {
            return (Diary) settings.get("diary");
        }

        void noteWithThread(String event) {
            entries.add(event + " on " + Thread.currentThread().getName());
        }
    }

    /** Answers with the key in the JAAS entry. */
    public static final class KeyHandler implements AuthenticateCallbackHandler {
        private Diary diary;
        private String key;

        @Override
        public void configure(Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> entries) {
            diary = Diary.in(settings);
            key = (String) entries.get(0).getOptions().get("key");
        }

        @Override
        public void handle(Callback[] callbacks) {
            diary.noteWithThread("handle");
            if (key == null) {
                throw new IllegalStateException("no key was configured");
            }
            ((TextInputCallback) callbacks[0]).setText(key);
        }

        @Override
        public void close() {
            diary.noteWithThread("closed");
        }
    }

    /** Replaces the configured password. */
    public static final class VaultLogin implements Login {
        private final Subject subject = new Subject();
        private Diary diary;
        private String name;
        private Configuration jaas;

        @Override
        public void configure(
                Map<String, ?> settings, String name, Configuration jaas, AuthenticateCallbackHandler handler) {
            diary = Diary.in(settings);
            this.name = name;
            this.jaas = jaas;
        }

        @Override
        public LoginContext login() throws LoginException {
            LoginContext context = new LoginContext(name, subject, null, jaas);
            context.login();
            subject.getPrivateCredentials().clear();
            subject.getPrivateCredentials().add(PASSWORD);
            return context;
        }

        @Override
        public Subject subject() {
            return subject;
        }

        @Override
        public String serviceName() {
            return "kafka";
        }

        @Override
        public void close() {
            diary.noteWithThread("closed");
        }
    }

    /** Makes a check of the test's before the usual ones. */
    private record CheckedTrust(X509TrustManager usual, Runnable check) implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            check.run();
            usual.checkServerTrusted(chain, authType);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {
            throw new UnsupportedOperationException();
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return usual.getAcceptedIssuers();
        }
    }

    /** Trusts a store that is in no file. */
    public static final class Engines implements SslEngineFactory {
        private Diary diary;
        private KeyStore trust;
        private Runnable check;

        @Override
        public void configure(Map<String, ?> settings) {
            diary = Diary.in(settings);
            trust = (KeyStore) settings.get("trust");
            check = (Runnable) settings.get("check");
        }

        @Override
        public SSLEngine createClientSslEngine(String host, int port, String identification) {
            diary.noteWithThread("engine for " + host + ", " + identification);
            try {
                TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
                managers.init(trust);
                SSLContext context = SSLContext.getInstance("TLS");
                X509TrustManager usual = (X509TrustManager) managers.getTrustManagers()[0];
                context.init(null, new TrustManager[] {new CheckedTrust(usual, check)}, null);
                SSLEngine engine = context.createSSLEngine(host, port);
                engine.setUseClientMode(true);
                return engine;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public SSLEngine createServerSslEngine(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean shouldBeRebuilt(Map<String, Object> settings) {
            return false;
        }

        @Override
        public Set<String> reconfigurableConfigs() {
            return Set.of();
        }

        @Override
        public KeyStore keystore() {
            throw new UnsupportedOperationException();
        }

        @Override
        public KeyStore truststore() {
            return trust;
        }

        @Override
        public void close() {
            diary.noteWithThread("closed");
        }
    }

    /** Offers the JDK's trust manager under a name of its own. */
    public static final class OwnTrust extends Provider implements SecurityProviderCreator {
        private static final long serialVersionUID = 1L;

        public OwnTrust() {
            super("OWN", "1", "A trust manager for tests");
            Service pkix = Security.getProvider("SunJSSE").getService("TrustManagerFactory", "PKIX");
            putService(new Service(this, pkix.getType(), "OWN", pkix.getClassName(), null, null) {
                @Override
                public Object newInstance(Object parameter) throws NoSuchAlgorithmException {
                    return pkix.newInstance(parameter);
                }
            });
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public Provider getProvider() {
            return this;
        }
    }
}
