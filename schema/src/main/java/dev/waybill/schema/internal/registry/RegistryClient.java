package dev.waybill.schema.internal.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.waybill.schema.SchemaException;
import dev.waybill.schema.internal.json.Mismatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The registry's operations. */
public final class RegistryClient {
    private final Connection connection;

    public RegistryClient(Map<String, String> properties) throws SchemaException {
        this.connection = new Connection(properties);
    }

    public void check() throws SchemaException {
        if (connection
                .request("/subjects?limit=1", null)
                .filter(JsonNode::isArray)
                .isEmpty()) {
            throw connection.notARegistry("no list of subjects");
        }
    }

    public Optional<RegisteredSchema> findId(int id) throws SchemaException {
        JsonNode answer = connection.request("/schemas/ids/" + id, null).orElse(null);
        return answer == null ? Optional.empty() : Optional.of(schema(answer, id, null));
    }

    /** The version is a number or "latest". */
    public Optional<RegisteredSchema> findVersion(String subject, String version) throws SchemaException {
        return versionIn(connection.request(path(subject) + "/versions/" + version, null), subject);
    }

    /** A schema may outlive a version that it refers to, if that was deleted softly. */
    public Optional<RegisteredSchema> findReferenced(Reference reference) throws SchemaException {
        return findVersion(reference.subject(), reference.version() + "?deleted=true");
    }

    /** The version of the subject that has this text or, failing that, differs from it only in layout. */
    public Optional<RegisteredSchema> lookUp(String subject, SchemaType type, String text, List<Reference> references)
            throws SchemaException {
        JsonNode body = body(type, text, references);
        Optional<JsonNode> exact = connection.request(path(subject), body);
        Optional<JsonNode> found =
                exact.isPresent() ? exact : connection.request(path(subject) + "?normalize=true", body);
        // Apicurio leaves the type out of this answer, which in any other would mean Avro.
        return versionIn(found, subject).map(schema -> schema.withType(type));
    }

    /** Registers the schema and returns the version that it became, which older registries do not say at once. */
    public RegisteredSchema register(String subject, SchemaType type, String text, List<Reference> references)
            throws SchemaException {
        Optional<JsonNode> answer = connection.request(path(subject) + "/versions", body(type, text, references));
        Optional<RegisteredSchema> registered =
                answer.isEmpty() ? Optional.empty() : lookUp(subject, type, text, references);
        return registered.orElseThrow(() -> new SchemaException("the schema registry at " + this
                + " does not list the schema under " + subject + " after registering"));
    }

    private static String path(String subject) {
        return "/subjects/" + Http.encode(subject);
    }

    private static JsonNode body(SchemaType type, String text, List<Reference> references) {
        ObjectNode body = JsonNodeFactory.instance.objectNode().put("schema", text);
        // Registries from before Protobuf and JSON Schema refuse these two members.
        if (type != SchemaType.AVRO) {
            body.put("schemaType", type.name());
        }
        for (Reference reference : references) {
            body.withArray("references")
                    .addObject()
                    .put("name", reference.name())
                    .put("subject", reference.subject())
                    .put("version", reference.version());
        }
        return body;
    }

    private Optional<RegisteredSchema> versionIn(Optional<JsonNode> answer, String subject) throws SchemaException {
        return answer.isEmpty()
                ? Optional.empty()
                : Optional.of(schema(answer.get(), number(answer.get(), "id"), subject));
    }

    private RegisteredSchema schema(JsonNode answer, int id, @Nullable String subject) throws SchemaException {
        if (!answer.path("schema").isTextual()) {
            throw connection.notARegistry("no schema in the answer");
        }
        refuseRules(answer, id);
        List<Reference> references = new ArrayList<>();
        for (JsonNode reference : answer.path("references")) {
            references.add(new Reference(
                    reference.path("name").asText(),
                    reference.path("subject").asText(),
                    reference.path("version").asInt()));
        }
        return new RegisteredSchema(
                id,
                subject,
                subject == null ? 0 : number(answer, "version"),
                SchemaType.named(answer.path("schemaType").asText("AVRO")),
                answer.path("schema").asText(),
                references);
    }

    /** Writing past a rule that encrypts a field would put that field in the topic in the clear. */
    private static void refuseRules(JsonNode answer, int id) throws SchemaException {
        for (String phase : List.of("domainRules", "encodingRules")) {
            for (JsonNode rule : answer.path("ruleSet").path(phase)) {
                if (!rule.path("disabled").asBoolean()
                        && !rule.path("mode").asText().equals("READ")) {
                    throw new SchemaException("schema " + id + " has the "
                            + rule.path("type").asText() + " rule "
                            + Mismatch.quote(rule.path("name").asText()) + " for writers, and rules are not supported");
                }
            }
        }
    }

    private int number(JsonNode answer, String name) throws SchemaException {
        if (!answer.path(name).isInt() || answer.path(name).asInt() < 1) {
            throw connection.notARegistry("no " + name + " in the answer");
        }
        return answer.path(name).asInt();
    }

    @Override
    public String toString() {
        return connection.toString();
    }
}
