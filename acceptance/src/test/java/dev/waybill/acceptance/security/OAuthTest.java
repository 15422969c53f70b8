package dev.waybill.acceptance.security;

import static dev.waybill.acceptance.security.TokenEndpoint.CLIENT_SECRET;
import static dev.waybill.acceptance.security.TokenEndpoint.UNLUCKY_CLIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.acceptance.security.SecureCluster.Listener;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.junit.jupiter.api.Test;

class OAuthTest extends SecurityCase {
    OAuthTest(SecureCluster cluster) {
        super(cluster);
    }

    @Test
    void deliveryOutlivesTheFirstTokenAndAFailedRefresh() throws Exception {
        Map<String, Object> settings = fromEndpoint(UNLUCKY_CLIENT, CLIENT_SECRET);
        settings.put("sasl.login.callback.handler.class", OAuthBearerLoginCallbackHandler.class);
        settings.put("sasl.login.refresh.window.factor", 0.5);

        // Tokens come half a life apart and one request is refused, so by the fifth the first has long expired.
        assertDeliversUnderLoad(settings, producer -> cluster.tokens.requestsFrom(UNLUCKY_CLIENT) >= 5);

        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().endsWith(topic)));
    }

    @Test
    void aWrongClientSecret() throws Exception {
        assertConstructionFails(fromEndpoint("mistaken", Secrets.of("wrong")))
                .isInstanceOf(SaslAuthenticationException.class)
                .hasMessageContainingAll("OAUTHBEARER login failed", "invalid_client", "sasl.oauthbearer")
                .hasMessageNotContaining("\n");
    }

    @Test
    void unsecuredTokensCarryTheirClaims() throws Exception {
        assertSendFails(unsecured("|read"))
                .isInstanceOf(SaslAuthenticationException.class)
                .hasMessageContaining("insufficient_scope");

        assertDelivers(unsecured("|read|write"));
    }

    private Map<String, Object> unsecured(String scopes) throws IOException {
        String options = "unsecuredLoginStringClaim_sub=\"al\\\"ice\" unsecuredLoginNumberClaim_age=\"3\""
                + " unsecuredLoginExtension_trace=\"on\" unsecuredLoginListClaim_scope=\"" + scopes + "\"";
        return cluster.settings(Listener.LOGIN, "OAUTHBEARER", OAuthBearerLoginModule.class, options);
    }

    private Map<String, Object> fromEndpoint(String client, String secret) throws IOException {
        Map<String, Object> settings =
                cluster.settings(Listener.SIGNED_TOKENS, "OAUTHBEARER", OAuthBearerLoginModule.class, "");
        settings.put("sasl.oauthbearer.token.endpoint.url", cluster.tokens.url());
        settings.put("sasl.oauthbearer.client.credentials.client.id", client);
        settings.put("sasl.oauthbearer.client.credentials.client.secret", secret);
        return settings;
    }
}
