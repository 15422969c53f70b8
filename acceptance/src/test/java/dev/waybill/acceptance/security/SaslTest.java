package dev.waybill.acceptance.security;

import static dev.waybill.acceptance.security.SecureCluster.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.acceptance.security.SecureCluster.Listener;
import dev.waybill.acceptance.support.ImitatedServer;
import dev.waybill.sandbox.internal.Loopback;
import dev.waybill.sandbox.internal.proxy.Action;
import dev.waybill.sandbox.internal.proxy.Proxy;
import dev.waybill.sandbox.internal.proxy.Rule;
import dev.waybill.sandbox.internal.proxy.Selection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SaslTest extends SecurityCase {
    SaslTest(SecureCluster cluster) {
        super(cluster);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"})
    void onlyTheRightPasswordLogsIn(String mechanism) throws Exception {
        assertSendFails(cluster.settings(Listener.LOGIN, mechanism, Secrets.of("wrong")))
                .isInstanceOf(SaslAuthenticationException.class)
                .hasMessageContainingAll("refused the " + mechanism + " login", "sasl.jaas.config");

        assertDelivers(cluster.settings(Listener.LOGIN, mechanism, PASSWORD));
    }

    /** The proxy stands before the bootstrap address, whose connection logs in like any other and carries the metadata. */
    @ParameterizedTest
    @EnumSource
    void theLoginUsesTheVersionThatTheServerOffers(ImitatedServer server) throws Exception {
        String address = cluster.kafka.bootstrapServers(Listener.LOGIN.name());
        int port = Loopback.claimFreePort();
        try (Proxy proxy = new Proxy()) {
            proxy.brokerUp(1, port, Integer.parseInt(address.substring(address.indexOf(':') + 1)));
            Selection logins = Selection.ALL.withApiKey(ApiKeys.SASL_AUTHENTICATE.id);
            Rule capped = proxy.add(logins, Action.CAP_VERSION, server.saslAuthenticateVersion());
            Map<String, Object> settings = cluster.settings(Listener.LOGIN, "SCRAM-SHA-256", PASSWORD);
            settings.put("bootstrap.servers", Loopback.HOST + ":" + port);

            assertDelivers(settings);
            assertThat(capped.hits()).isPositive();
        }
    }

    @Test
    void sessionsAreRenewedUnderLoadWithNothingLost() throws Exception {
        assertDeliversUnderLoad(
                cluster.settings(Listener.SHORT_LOGIN, "SCRAM-SHA-256", PASSWORD),
                producer -> metric(producer, "successful-reauthentication-total") >= 3);
    }

    @Test
    void aMechanismThatIsNotEnabled() throws Exception {
        assertSendFails(cluster.settings(Listener.SHORT_LOGIN, "PLAIN", PASSWORD))
                .isInstanceOf(UnsupportedSaslMechanismException.class)
                .hasMessageContaining("set sasl.mechanism to one of [SCRAM-SHA-256]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TLS         | PLAINTEXT      | answered with TLS: set security.protocol=SSL
            TLS         | SASL_SSL       | expects no SASL login
            LOGIN       | PLAINTEXT      | set security.protocol=SASL_PLAINTEXT
            LOGIN       | SASL_SSL       | set security.protocol=SASL_PLAINTEXT
            SHORT_LOGIN | SSL            | set security.protocol=SASL_SSL, sasl.mechanism (one of [SCRAM-SHA-256])
            SHORT_LOGIN | sasl_plaintext | answered with TLS
                        | SSL            | set security.protocol=PLAINTEXT
                        | SASL_PLAINTEXT | expects no SASL login
            """)
    void aWrongSecurityProtocol(Listener listener, String protocol, String advice) throws Exception {
        Map<String, Object> settings = cluster.settings(Listener.LOGIN, "SCRAM-SHA-256", PASSWORD);
        String address =
                listener == null ? cluster.kafka.bootstrapServers() : cluster.kafka.bootstrapServers(listener.name());
        settings.put("bootstrap.servers", address);
        settings.put("security.protocol", protocol);

        assertSendFails(settings)
                .isInstanceOf(AuthenticationException.class)
                .hasMessageContainingAll(address, "security.protocol", advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sasl.jaas.config | a.Module required password=my hunter2; | sasl.jaas.config is malformed
            sasl.jaas.config |                                        | set sasl.jaas.config
            sasl.mechanism   |                                        | GSSAPI (the default)
            """)
    void aBadSettingFailsConstruction(String setting, String value, String complaint) throws Exception {
        Map<String, Object> settings = cluster.settings(Listener.LOGIN, "PLAIN", PASSWORD);
        settings.compute(setting, (name, old) -> value);

        assertConstructionFails(settings).isInstanceOf(ConfigException.class).hasMessageContaining(complaint);
    }

    /** Once a topic has any ACL, what none grants is refused: at the metadata request, or only at the write. */
    @ParameterizedTest
    @ValueSource(strings = {"User:bob", "User:alice"})
    void aMissingWriteAcl(String mayDescribe) throws Exception {
        createTopic();
        AclBinding acl = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
                new AccessControlEntry(mayDescribe, "*", AclOperation.DESCRIBE, AclPermissionType.ALLOW));
        cluster.kafka.admin().createAcls(List.of(acl)).all().get();
        Awaitility.await()
                .until(() -> cluster.kafka
                        .admin()
                        .describeAcls(acl.toFilter())
                        .values()
                        .get()
                        .contains(acl));

        assertSendFails(cluster.settings(Listener.LOGIN, "PLAIN", PASSWORD))
                .isInstanceOf(TopicAuthorizationException.class)
                .hasMessageContainingAll(topic, "Write");
        assertThat(stored()).isEmpty();
    }
}
