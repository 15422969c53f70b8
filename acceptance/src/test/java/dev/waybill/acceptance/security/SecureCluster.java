package dev.waybill.acceptance.security;

import static org.apache.kafka.common.security.auth.SecurityProtocol.SASL_PLAINTEXT;
import static org.apache.kafka.common.security.auth.SecurityProtocol.SASL_SSL;
import static org.apache.kafka.common.security.auth.SecurityProtocol.SSL;

import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.bouncycastle.asn1.x509.GeneralName;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** One broker with a listener for each case, and the authorities it trusts. It starts once for all these tests. */
final class SecureCluster implements AutoCloseable {
    static final String PASSWORD = Secrets.of("alice");
    static final GeneralName LOOPBACK = new GeneralName(GeneralName.iPAddress, "127.0.0.1");
    private static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";

    enum Listener {
        TLS(SSL),
        TLS_1_3_ONLY(SSL),
        MUTUAL(SSL),
        EXPIRED(SSL),
        OTHER_HOST(SSL),
        LOGIN(SASL_PLAINTEXT),
        /** Sessions last two seconds. */
        SHORT_LOGIN(SASL_SSL),
        SIGNED_TOKENS(SASL_PLAINTEXT);

        private final SecurityProtocol protocol;

        Listener(SecurityProtocol protocol) {
            this.protocol = protocol;
        }

        private String key(String setting) {
            return "listener.name." + name().toLowerCase(Locale.ROOT) + "." + setting;
        }
    }

    /** Gives the cluster to a test's constructor. */
    static final class Shared extends TypeBasedParameterResolver<SecureCluster> {
        @Override
        public SecureCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(SecureCluster.class);
        }
    }

    private final Path directory = Files.createTempDirectory("waybill-security-");
    final Identity authority = Identity.authority("Test authority");
    final Realm realm = new Realm(directory);
    final TokenEndpoint tokens = new TokenEndpoint();
    final Sandbox kafka;

    SecureCluster() throws Exception {
        Sandbox.Builder builder = Sandbox.builder()
                .setting("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .setting("allow.everyone.if.no.acl.found", "true")
                .setting("super.users", "User:ANONYMOUS");
        for (Listener listener : Listener.values()) {
            builder.listener(listener.name(), listener.protocol);
        }
        configureTls(builder);
        configureLogins(builder);
        configureSignedTokens(builder);
        kafka = builder.start();
    }

    /** What a producer needs to reach a listener and trust it, but no credentials. */
    Map<String, Object> settings(Listener listener) throws IOException {
        Map<String, Object> settings = new HashMap<>();
        settings.put("bootstrap.servers", kafka.bootstrapServers(listener.name()));
        settings.put("security.protocol", listener.protocol.name);
        settings.put("ssl.truststore.type", "PEM");
        settings.put("ssl.truststore.certificates", authority.certificatePem());
        return settings;
    }

    /** The same, with Alice's login by PLAIN or SCRAM. */
    Map<String, Object> settings(Listener listener, String mechanism, String password) throws IOException {
        Class<?> module = mechanism.equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class;
        return settings(listener, mechanism, module, "username=\"alice\" password=\"" + password + "\"");
    }

    Map<String, Object> settings(Listener listener, String mechanism, Class<?> module, String options)
            throws IOException {
        Map<String, Object> settings = settings(listener);
        settings.put("sasl.mechanism", mechanism);
        settings.put("sasl.jaas.config", jaas(module, options));
        return settings;
    }

    private void configureTls(Sandbox.Builder builder) throws Exception {
        Duration day = Duration.ofDays(1);
        Identity broker = authority.issue(LOOPBACK, day);
        Map<Listener, Identity> identities = Map.of(
                Listener.TLS, broker,
                Listener.TLS_1_3_ONLY, broker,
                Listener.MUTUAL, broker,
                Listener.SHORT_LOGIN, broker,
                Listener.EXPIRED, authority.issue(LOOPBACK, day.negated()),
                Listener.OTHER_HOST, authority.issue(new GeneralName(GeneralName.dNSName, "other.example"), day));
        for (var entry : identities.entrySet()) {
            builder.setting(entry.getKey().key("ssl.keystore.type"), "PEM")
                    .setting(
                            entry.getKey().key("ssl.keystore.key"),
                            entry.getValue().keyPem())
                    .setting(
                            entry.getKey().key("ssl.keystore.certificate.chain"),
                            entry.getValue().certificatePem());
        }
        builder.setting("ssl.truststore.type", "PEM")
                .setting("ssl.truststore.certificates", authority.certificatePem())
                .setting(Listener.MUTUAL.key("ssl.client.auth"), "required")
                .setting(Listener.TLS_1_3_ONLY.key("ssl.enabled.protocols"), "TLSv1.3");
    }

    private void configureLogins(Sandbox.Builder builder) {
        String scram = jaas(ScramLoginModule.class, "");
        Map<String, String> modules = Map.of(
                "PLAIN",
                jaas(PlainLoginModule.class, "user_alice=\"" + PASSWORD + "\""),
                "SCRAM-SHA-256",
                scram,
                "SCRAM-SHA-512",
                scram,
                "GSSAPI",
                realm.brokerJaas(),
                "OAUTHBEARER",
                jaas(
                        OAuthBearerLoginModule.class,
                        "unsecuredLoginStringClaim_sub=broker unsecuredValidatorRequiredScope=\"write\""),
                CloudLogin.MECHANISM,
                jaas(CloudLogin.class, ""));
        modules.forEach((mechanism, jaas) ->
                builder.setting(Listener.LOGIN.key(mechanism.toLowerCase(Locale.ROOT) + ".sasl.jaas.config"), jaas));
        builder.scramUser("alice", PASSWORD)
                .addJvmOptions("-Djava.security.krb5.conf=" + realm.configuration())
                .setting("sasl.kerberos.service.name", "kafka")
                .setting(Listener.LOGIN.key("sasl.enabled.mechanisms"), String.join(",", modules.keySet()))
                .setting(Listener.SHORT_LOGIN.key("sasl.enabled.mechanisms"), "SCRAM-SHA-256")
                .setting(Listener.SHORT_LOGIN.key("scram-sha-256.sasl.jaas.config"), scram)
                .setting(Listener.SHORT_LOGIN.key("scram-sha-256.connections.max.reauth.ms"), "2000");
    }

    private void configureSignedTokens(Sandbox.Builder builder) throws IOException {
        String keySet = tokens.writeKeySet(directory.resolve("jwks.json"));
        System.setProperty(ALLOWED_URLS, tokens.url());
        builder.addJvmOptions("-D" + ALLOWED_URLS + "=" + keySet);
        Map.of(
                        "sasl.enabled.mechanisms", "OAUTHBEARER",
                        "oauthbearer.sasl.jaas.config", jaas(OAuthBearerLoginModule.class, ""),
                        "oauthbearer.sasl.server.callback.handler.class",
                                OAuthBearerValidatorCallbackHandler.class.getName(),
                        "sasl.oauthbearer.jwks.endpoint.url", keySet,
                        "sasl.oauthbearer.expected.issuer", "tests",
                        "sasl.oauthbearer.expected.audience", "kafka",
                        "sasl.oauthbearer.clock.skew.seconds", "0")
                .forEach((setting, value) -> builder.setting(Listener.SIGNED_TOKENS.key(setting), value));
    }

    private static String jaas(Class<?> module, String options) {
        return module.getName() + " required " + options + ";";
    }

    @Override
    public void close() throws IOException, KrbException {
        kafka.close();
        tokens.close();
        realm.close();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
