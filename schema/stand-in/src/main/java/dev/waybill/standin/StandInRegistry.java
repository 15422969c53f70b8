package dev.waybill.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The part of Confluent's REST interface that Waybill uses, in this process and on loopback. It compares schemas by
 * their text and checks neither their syntax nor their compatibility.
 */
public final class StandInRegistry implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Answer(int status, String body) {}

    private final HttpServer server;
    private final List<ObjectNode> schemas = new ArrayList<>();
    private final Map<String, List<Integer>> subjects = new LinkedHashMap<>();
    private final List<String> requests = new ArrayList<>();
    private @Nullable String authorization;
    private @Nullable Answer forced;
    private boolean stalled;

    /** Starts on a free port. */
    public StandInRegistry() throws IOException {
        this(HttpServer.create());
    }

    /** Starts a server that is not bound yet, such as one set up for TLS. */
    public StandInRegistry(HttpServer server) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::handle);
        server.start();
    }

    public String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://localhost:"
                + server.getAddress().getPort();
    }

    /**
     * Adds a version and returns the schema's id. Ids count up from 1.
     *
     * @param type AVRO, PROTOBUF or JSON
     * @param references subjects, each referred to by its own name and at version 1
     */
    public synchronized int register(String subject, String type, String schema, String... references) {
        ObjectNode body = JSON.createObjectNode().put("schema", schema).put("schemaType", type);
        for (String name : references) {
            body.withArray("references")
                    .addObject()
                    .put("name", name)
                    .put("subject", name)
                    .put("version", 1);
        }
        return register(subject, body);
    }

    /** The subjects, in the order in which they were first registered. */
    public synchronized List<String> subjects() {
        return List.copyOf(subjects.keySet());
    }

    /** Each request so far, as in "GET /schemas/ids/1". */
    public synchronized List<String> requests() {
        return List.copyOf(requests);
    }

    /** From now on, answers 401 unless the Authorization header is this. */
    public synchronized void requireAuthorization(String header) {
        authorization = header;
    }

    /** From now on, gives this answer to everything. */
    public synchronized void answerWith(int status, String body) {
        forced = new Answer(status, body);
    }

    /** From now on, starts each answer and never finishes it. */
    public synchronized void stall() {
        stalled = true;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private synchronized void handle(HttpExchange exchange) throws IOException {
        requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
        JsonNode body = exchange.getRequestMethod().equals("POST") && forced == null
                ? JSON.readTree(exchange.getRequestBody())
                : JSON.createObjectNode();
        if (stalled) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
            return;
        }
        boolean allowed = authorization == null
                || authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"));
        Answer answer = !allowed ? error(401, 401) : forced != null ? forced : route(exchange, (ObjectNode) body);
        byte[] bytes = answer.body.getBytes(UTF_8);
        // A new connection is quicker than the 40 ms for which a kept one waits on a delayed acknowledgement.
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.getResponseHeaders().set("Location", url() + "/elsewhere");
        exchange.sendResponseHeaders(answer.status, bytes.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(bytes);
        }
    }

    private Answer route(HttpExchange exchange, ObjectNode body) {
        String[] path = exchange.getRequestURI().getRawPath().substring(1).split("/", -1);
        if (path.length == 3 && path[0].equals("schemas")) {
            int id = Integer.parseInt(path[2]);
            return id > schemas.size() ? error(404, 40403) : ok(schemas.get(id - 1));
        }
        if (!path[0].equals("subjects")) {
            return error(404, 404);
        }
        if (path.length == 1) {
            return ok(JSON.valueToTree(subjects()));
        }
        String subject = URLDecoder.decode(path[1], UTF_8);
        if (path.length == 3) {
            return ok(JSON.createObjectNode().put("id", register(subject, body)));
        }
        List<Integer> ids = subjects.get(subject);
        if (ids == null) {
            return error(404, 40401);
        }
        int version = path.length == 2
                ? versionOf(
                        withoutDefaultType(body), ids, exchange.getRequestURI().getQuery() != null)
                : path[3].equals("latest") ? ids.size() : Integer.parseInt(path[3]);
        if (version < 1 || version > ids.size()) {
            return error(404, path.length == 2 ? 40403 : 40402);
        }
        int id = ids.get(version - 1);
        ObjectNode found = schemas.get(id - 1).deepCopy();
        if (path.length == 2) {
            // As Apicurio does when a schema is looked up by its text.
            found.remove("schemaType");
        }
        return ok(found.put("subject", subject).put("version", version).put("id", id));
    }

    /** 0 if there is none. Normalizing only disregards white space. */
    private int versionOf(ObjectNode wanted, List<Integer> ids, boolean normalize) {
        UnaryOperator<ObjectNode> form = schema -> normalize
                ? schema.deepCopy().put("schema", schema.path("schema").asText().replaceAll("\\s", ""))
                : schema;
        return ids.stream().map(id -> form.apply(schemas.get(id - 1))).toList().indexOf(form.apply(wanted)) + 1;
    }

    private int register(String subject, ObjectNode body) {
        if (!schemas.contains(withoutDefaultType(body))) {
            schemas.add(body);
        }
        int id = schemas.indexOf(body) + 1;
        List<Integer> ids = subjects.computeIfAbsent(subject, name -> new ArrayList<>());
        if (!ids.contains(id)) {
            ids.add(id);
        }
        return id;
    }

    private static ObjectNode withoutDefaultType(ObjectNode body) {
        if (body.path("schemaType").asText().equals("AVRO")) {
            body.remove("schemaType");
        }
        return body;
    }

    private static Answer ok(JsonNode body) {
        return new Answer(200, body.toString());
    }

    private static Answer error(int status, int code) {
        return new Answer(status, "{\"error_code\":" + code + ",\"message\":\"error " + code + "\"}");
    }
}
