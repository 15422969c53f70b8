package dev.waybill.schema.internal.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.schema.SchemaException;
import dev.waybill.schema.SchemaException.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends a request to the first of the registry's addresses that answers, and explains the answers that are errors. */
final class Connection {
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final Set<Integer> PASSING = Set.of(429, 502, 503, 504);
    private static final int ATTEMPTS = 3;
    private static final long PAUSE_MILLIS = 200;
    private static final int LONGEST_MESSAGE = 1000;

    private final List<Address> addresses;
    private final Login login;
    private final Http http;
    private int current;

    Connection(Map<String, String> properties) throws SchemaException {
        Settings settings = new Settings(properties);
        String urls = settings.take("url");
        if (urls.isEmpty()) {
            throw Settings.wrong("no schema registry is named; give --schema-registry URL");
        }
        addresses = Address.parseAll(urls, "the schema registry's URL");
        login = new Login(settings, addresses);
        http = new Http(settings, addresses.stream().anyMatch(Address::isSecure));
        settings.refuseTheRest();
    }

    /** The answer, or empty if the registry has no such subject, version or schema. Every request may be repeated. */
    Optional<JsonNode> request(String path, @Nullable JsonNode body) throws SchemaException {
        Map<String, String> headers = new HashMap<>(login.headers(http));
        headers.put("Accept", MEDIA_TYPE + ", application/json");
        if (body != null) {
            headers.put("Content-Type", MEDIA_TYPE);
        }
        List<String> failures = new ArrayList<>();
        while (true) {
            try {
                return interpret(send(path, headers, body == null ? null : body.toString()));
            } catch (SchemaException e) {
                failures.add(login.withoutSecrets(String.valueOf(e.getMessage())));
                if ((e.kind() != Kind.DOWN && e.kind() != Kind.SLOW) || failures.size() == addresses.size()) {
                    throw new SchemaException(e.kind(), String.join("; ", failures));
                }
                current = (current + 1) % addresses.size();
            }
        }
    }

    SchemaException notARegistry(String answer) {
        return Settings.wrong(addresses.get(current) + " does not answer as a schema registry (" + answer
                + "); check the URL's path, which for Apicurio ends in /apis/ccompat/v7");
    }

    private Http.Answer send(String path, Map<String, String> headers, @Nullable String body) throws SchemaException {
        for (int attempt = 1; ; attempt++) {
            Http.Answer answer = http.send(server(), addresses.get(current).url + path, headers, body);
            if (attempt == ATTEMPTS || !PASSING.contains(answer.status())) {
                return answer;
            }
            try {
                Thread.sleep(attempt * PAUSE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return answer;
            }
        }
    }

    private Optional<JsonNode> interpret(Http.Answer answer) throws SchemaException {
        int status = answer.status();
        int code = answer.body().path("error_code").asInt();
        if (status / 100 == 2 && answer.body().isContainerNode()) {
            return Optional.of(answer.body());
        }
        if (status == 404 && code / 100 == 404) {
            return Optional.empty();
        }
        String message = login.withoutSecrets(answer.body().path("message").asText());
        String said = "HTTP " + status + (message.isEmpty() ? "" : ": ")
                + message.substring(0, Math.min(message.length(), LONGEST_MESSAGE));
        if (status == 401 || status == 403) {
            String what = !login.isGiven()
                    ? " refused the request without a login; set basic.auth.user.info or bearer.auth.token"
                    : status == 401 ? " refused the login" : " refused the login the right to do this";
            throw new SchemaException(Kind.LOGIN_REFUSED, server() + what + " (" + said + ")");
        }
        if (status >= 500 || status == 429 || status == 408) {
            throw new SchemaException(Kind.DOWN, server() + " is down or overloaded (" + said + ")");
        }
        if (status == 409 || status == 422 || (status == 400 && code != 0)) {
            String what = status == 409 ? " refused the schema as incompatible (" : " refused the request (";
            throw new SchemaException(server() + what + said + ")");
        }
        throw notARegistry(status / 100 == 3 ? said + ", a redirect, which is not followed" : said);
    }

    private String server() {
        return "the schema registry at " + addresses.get(current);
    }

    @Override
    public String toString() {
        return addresses.stream().map(Address::toString).collect(Collectors.joining(","));
    }
}
