package dev.waybill.schema.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.schema.SchemaException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The headers that log in to the registry: a user and password, a fixed token, or one from an OAuth server. */
final class Login {
    private static final String USER_INFO = "basic.auth.user.info";
    private static final String TOKEN = "bearer.auth.token";
    private static final String ISSUER = "bearer.auth.issuer.endpoint.url";
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\x21-\\x7E]+");

    private record Issuer(Address address, String authorization, String form) {}

    private final Map<String, String> headers = new HashMap<>();
    private final List<String> secrets = new ArrayList<>();
    private final @Nullable Issuer issuer;

    Login(Settings settings, List<Address> addresses) throws SchemaException {
        String userInfo = userInfo(settings, addresses);
        String source = settings.take("bearer.auth.credentials.source").toUpperCase(Locale.ROOT);
        String token = source.equals("STATIC_TOKEN") ? settings.require(TOKEN, source) : "";
        switch (source) {
            case "" -> token = settings.take(TOKEN);
            case "STATIC_TOKEN", "OAUTHBEARER" -> {}
            default -> throw Settings.wrong("bearer.auth.credentials.source must be STATIC_TOKEN or OAUTHBEARER");
        }
        issuer = source.equals("OAUTHBEARER") ? issuer(settings) : null;
        boolean bearer = issuer != null || !token.isEmpty();
        if (bearer && !userInfo.isEmpty()) {
            throw Settings.wrong("the schema registry has both a basic and a bearer login; keep one");
        }
        if (!userInfo.isEmpty()) {
            headers.put("Authorization", basic(userInfo));
        } else if (!token.isEmpty()) {
            useToken(token, TOKEN);
        }
        if (bearer) {
            header("target-sr-cluster", "bearer.auth.logical.cluster", settings);
            header("Confluent-Identity-Pool-Id", "bearer.auth.identity.pool.id", settings);
        }
    }

    /** The first call fetches the OAuth token, which outlives the few requests that a command makes. */
    Map<String, String> headers(Http http) throws SchemaException {
        if (issuer != null && !headers.containsKey("Authorization")) {
            useToken(fetchToken(issuer, http), "the token from " + issuer.address);
        }
        return headers;
    }

    boolean isGiven() {
        return headers.containsKey("Authorization");
    }

    /** A server's words, in case it repeats what it was sent. */
    String withoutSecrets(String text) {
        String clean = text;
        for (String secret : secrets) {
            clean = secret.isEmpty() ? clean : clean.replace(secret, "[hidden]");
        }
        return clean;
    }

    private static String userInfo(Settings settings, List<Address> addresses) throws SchemaException {
        String source = settings.take("basic.auth.credentials.source").toUpperCase(Locale.ROOT);
        if (!Set.of("", "URL", "USER_INFO").contains(source)) {
            throw Settings.wrong("basic.auth.credentials.source must be USER_INFO or URL");
        }
        Set<String> given = new HashSet<>();
        addresses.forEach(address -> given.add(address.userInfo));
        String property = settings.take(USER_INFO);
        given.add(property);
        given.remove("");
        if (given.size() > 1) {
            throw Settings.wrong("the schema registry has two different basic logins; keep only " + USER_INFO);
        }
        if ((source.equals("USER_INFO") && given.isEmpty()) || (!property.isEmpty() && !property.contains(":"))) {
            throw Settings.wrong(USER_INFO + " must be USER:PASSWORD");
        }
        return given.isEmpty() ? "" : given.iterator().next();
    }

    private Issuer issuer(Settings settings) throws SchemaException {
        Address address = Address.parse(settings.require(ISSUER, "OAUTHBEARER"), ISSUER);
        String client = settings.require("bearer.auth.client.id", "OAUTHBEARER") + ":"
                + settings.require("bearer.auth.client.secret", "OAUTHBEARER");
        String scope = settings.take("bearer.auth.scope");
        String form = "grant_type=client_credentials" + (scope.isEmpty() ? "" : "&scope=" + Http.encode(scope));
        return new Issuer(address, basic(client), form);
    }

    private static String fetchToken(Issuer issuer, Http http) throws SchemaException {
        String server = "the schema registry's OAuth server at " + issuer.address;
        Map<String, String> headers =
                Map.of("Authorization", issuer.authorization, "Content-Type", "application/x-www-form-urlencoded");
        Http.Answer answer = http.send(server, issuer.address.url, headers, issuer.form);
        if (answer.status() >= 500) {
            throw new SchemaException(SchemaException.Kind.DOWN, server + " is down: HTTP " + answer.status());
        }
        if (!answer.body().path("access_token").isTextual()) {
            throw new SchemaException(
                    SchemaException.Kind.LOGIN_REFUSED,
                    server + " refused the login (HTTP " + answer.status() + ", no token); check bearer.auth.client.id,"
                            + " bearer.auth.client.secret and bearer.auth.scope");
        }
        return answer.body().path("access_token").asText();
    }

    private String basic(String userInfo) {
        String encoded = Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
        secrets.addAll(List.of(encoded, userInfo, userInfo.substring(userInfo.indexOf(':') + 1)));
        return "Basic " + encoded;
    }

    private void useToken(String token, String origin) throws SchemaException {
        secrets.add(token);
        headers.put("Authorization", "Bearer " + checked(token, origin));
    }

    private void header(String name, String property, Settings settings) throws SchemaException {
        String value = settings.take(property);
        if (!value.isEmpty()) {
            headers.put(name, checked(value, property));
        }
    }

    // The JDK would refuse it with a message that repeats it.
    private static String checked(String value, String origin) throws SchemaException {
        if (!HEADER_VALUE.matcher(value).matches()) {
            throw Settings.wrong(origin + " holds a space, a line break or a character that is not ASCII");
        }
        return value;
    }
}
