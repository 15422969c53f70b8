package dev.waybill.schema.internal.jsonschema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Error;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.SchemaText;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Validates a record and writes it as it came. A row is written as the JSON that its cells were converted to. */
@SuppressWarnings("JavaLangClash") // The validator calls its findings Error.
public final class JsonSchemaWriter implements ValueWriter {
    /** Relative references need something to be relative to. */
    static final String BASE = "schema://references/";

    private static final int LONGEST_RULE = 200;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Schema schema;

    private JsonSchemaWriter(Schema schema) {
        this.schema = schema;
    }

    /** A schema without {@code $schema} is of draft 7, as it is to Confluent's registry. */
    public static ValueWriter compile(JsonNode text, Map<String, String> references) {
        if (!text.isObject() && !text.isBoolean()) {
            throw new IllegalArgumentException("it is not a JSON object");
        }
        SchemaRegistry schemas = SchemaRegistry.withDefaultDialect(
                SpecificationVersion.DRAFT_7,
                builder -> builder.schemaLoader(new References(references))
                        .nodeReader(reader -> reader.jsonMapper(SchemaText.JSON))
                        .schemaRegistryConfig(SchemaRegistryConfig.builder()
                                .locale(Locale.ROOT)
                                .build()));
        Schema schema = schemas.getSchema(SchemaLocation.of(BASE + "root"), text);
        schema.initializeValidators();
        refuseWrongTypes(text, schemas);
        return new JsonSchemaWriter(schema);
    }

    /**
     * The validator lets a misspelt type or a string for "required" pass, and then checks nothing there. A draft's
     * other rules are not enforced, since registries hold schemas that break them harmlessly.
     */
    private static void refuseWrongTypes(JsonNode text, SchemaRegistry schemas) {
        SpecificationVersion draft = SpecificationVersion.fromSchemaNode(text).orElse(SpecificationVersion.DRAFT_7);
        Map<Boolean, List<Error>> byHarm =
                schemas.getSchema(SchemaLocation.of(draft.getDialectId())).validate(text).stream()
                        .collect(Collectors.partitioningBy(
                                error -> Set.of("type", "enum").contains(error.getKeyword())));
        for (Error error : requireNonNull(byHarm.get(true))) {
            // A harmless fault makes the draft try its other alternatives for each value around it, which fail by type.
            if (requireNonNull(byHarm.get(false)).stream()
                    .noneMatch(other -> other.getInstanceLocation().startsWith(error.getInstanceLocation()))) {
                throw new IllegalArgumentException(error.toString());
            }
        }
    }

    @Override
    public void write(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        int from = in.tokenStart();
        JsonNode value = JsonTrees.read(in);
        if (in.isRow()) {
            value = CellConverter.convert(value, in.rules(), this::validate);
        }
        List<Error> errors = validate(value);
        if (!errors.isEmpty()) {
            throw explain(Collections.max(
                    errors,
                    Comparator.comparingInt(error -> error.getInstanceLocation().getNameCount())));
        }
        if (in.isRow()) {
            out.append(JSON.writeValueAsString(value).getBytes(UTF_8));
        } else {
            in.copy(from, in.tokenEnd(), out);
        }
    }

    private List<Error> validate(JsonNode value) throws Mismatch {
        try {
            return schema.validate(value);
        } catch (RuntimeException e) {
            // Some faults of a schema, such as a reference deep in a recursion, show only when a record leads there.
            throw Mismatch.wrongValue("the schema cannot be applied: " + SchemaText.reason(e));
        }
    }

    private static Mismatch explain(Error error) {
        String property = error.getProperty();
        Mismatch mismatch;
        if (property != null && "required".equals(error.getKeyword())) {
            mismatch = Mismatch.missingField(property, "a value, since it is required");
        } else if (property != null && String.valueOf(error.getKeyword()).endsWith("Properties")) {
            mismatch = Mismatch.unknownField(property, List.of());
        } else {
            String rule =
                    "type".equals(error.getKeyword()) ? "expected type " + error.getSchemaNode() : error.getMessage();
            mismatch = Mismatch.wrongValue(rule.substring(0, Math.min(rule.length(), LONGEST_RULE)) + ", found "
                    + show(error.getInstanceNode()));
        }
        NodePath path = error.getInstanceLocation();
        for (int i = path.getNameCount() - 1; i >= 0; i--) {
            mismatch = path.getElement(i) instanceof Integer index ? mismatch.at(index) : mismatch.in(path.getName(i));
        }
        return mismatch;
    }

    private static String show(@Nullable JsonNode value) {
        if (value == null) {
            return "nothing";
        }
        if (value.isContainerNode()) {
            return value.isArray() ? "an array" : "an object";
        }
        return value.isTextual() ? Mismatch.quote(value.asText()) : Mismatch.shorten(value.asText());
    }
}
