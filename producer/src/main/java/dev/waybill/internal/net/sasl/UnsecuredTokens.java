package dev.waybill.internal.net.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.SaslExtensions;
import org.apache.kafka.common.security.auth.SaslExtensionsCallback;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;

/**
 * Makes unsigned tokens from the {@code unsecuredLogin*} options of the JAAS entry. That is what OAUTHBEARER means in
 * Kafka when no login handler is named, and is meant for development.
 */
final class UnsecuredTokens implements AuthenticateCallbackHandler {
    private record Token(String value, String principalName, Set<String> scope, Long startTimeMs, long lifetimeMs)
            implements OAuthBearerToken {
        @Override
        public String toString() {
            return "an unsecured token for " + principalName;
        }
    }

    private Map<String, ?> options = Map.of();

    @Override
    public void configure(Map<String, ?> configs, String mechanism, List<AppConfigurationEntry> entries) {
        options = entries.get(0).getOptions();
        if (!options("StringClaim_").containsKey(option("PrincipalClaimName", "sub"))) {
            throw new ConfigException("OAUTHBEARER has no source of tokens: set sasl.oauthbearer.token.endpoint.url or"
                    + " sasl.login.callback.handler.class, or for development the option"
                    + " unsecuredLoginStringClaim_sub in sasl.jaas.config");
        }
    }

    @Override
    public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
        for (Callback callback : callbacks) {
            if (callback instanceof OAuthBearerTokenCallback token) {
                token.token(newToken());
            } else if (callback instanceof SaslExtensionsCallback extensions) {
                extensions.extensions(new SaslExtensions(options("Extension_")));
            } else {
                throw new UnsupportedCallbackException(callback);
            }
        }
    }

    private Token newToken() {
        long nowMs = System.currentTimeMillis();
        long endMs = nowMs + 1000 * Long.parseLong(option("LifetimeSeconds", "3600"));
        Map<String, String> claims = new TreeMap<>();
        options("StringClaim_").forEach((name, value) -> claims.put(name, quote(value)));
        options("NumberClaim_").forEach((name, value) -> claims.put(name, new BigDecimal(value).toString()));
        options("ListClaim_").forEach((name, value) -> claims.put(name, jsonArray(value)));
        claims.put("iat", BigDecimal.valueOf(nowMs, 3).toString());
        claims.put("exp", BigDecimal.valueOf(endMs, 3).toString());
        String body = claims.entrySet().stream()
                .map(claim -> quote(claim.getKey()) + ":" + claim.getValue())
                .collect(joining(",", "{", "}"));
        String principal = option("StringClaim_" + option("PrincipalClaimName", "sub"), "");
        return new Token(base64("{\"alg\":\"none\"}") + "." + base64(body) + ".", principal, scope(), nowMs, endMs);
    }

    private Set<String> scope() {
        String claim = option("ScopeClaimName", "scope");
        String single = option("StringClaim_" + claim, "");
        return single.isBlank() ? Set.copyOf(items(option("ListClaim_" + claim, ""))) : Set.of(single.strip());
    }

    private String option(String name, String otherwise) {
        Object value = options.get("unsecuredLogin" + name);
        return value == null ? otherwise : value.toString();
    }

    private Map<String, String> options(String kind) {
        String prefix = "unsecuredLogin" + kind;
        Map<String, String> found = new TreeMap<>();
        options.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                found.put(name.substring(prefix.length()), String.valueOf(value));
            }
        });
        return found;
    }

    /** A list's first character is its separator. */
    private static List<String> items(String list) {
        return list.length() < 2
                ? List.of()
                : Arrays.asList(list.substring(1).split(Pattern.quote(list.substring(0, 1)), -1));
    }

    private static String jsonArray(String list) {
        return items(list).stream().map(UnsecuredTokens::quote).collect(joining(",", "[", "]"));
    }

    private static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static String base64(String json) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8));
    }

    @Override
    public void close() {}
}
