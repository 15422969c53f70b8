package dev.waybill.schema.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.schema.SchemaException;
import dev.waybill.schema.internal.avro.AvroCompiler;
import dev.waybill.schema.internal.avro.AvroNames;
import dev.waybill.schema.internal.json.InputRules;
import dev.waybill.schema.internal.json.SchemaText;
import dev.waybill.schema.internal.json.ValueWriter;
import dev.waybill.schema.internal.jsonschema.JsonSchemaWriter;
import dev.waybill.schema.internal.jsonschema.References;
import dev.waybill.schema.internal.protobuf.ProtoFiles;
import dev.waybill.schema.internal.protobuf.ProtobufWriter;
import dev.waybill.schema.internal.registry.SchemaType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What differs between the formats. A library's failure becomes a message that names the schema. */
final class Formats {
    private static final Set<String> AVRO_ONLY =
            Set.of("record", "error", "enum", "fixed", "map", "int", "long", "float", "double", "bytes");
    private static final Set<String> JSON_ONLY_TYPES = Set.of("object", "integer", "number");
    private static final Set<String> JSON_ONLY_KEYWORDS = Set.of("$schema", "$id", "$ref", "properties");
    private static final Pattern PROTO_START = Pattern.compile("(?m)(^|;)\\s*(syntax\\s*=|message\\s+\\w+\\s*\\{)");

    @FunctionalInterface
    private interface Step<T> {
        T run() throws SchemaException;
    }

    private Formats() {}

    /** The format that a file's name or the text shows. The name of inline text is empty. */
    static SchemaType detect(String fileName, String text) {
        String name = fileName.toLowerCase(Locale.ROOT);
        if (name.endsWith(".avsc") || name.endsWith(".proto")) {
            return name.endsWith(".avsc") ? SchemaType.AVRO : SchemaType.PROTOBUF;
        }
        SchemaType usual = name.endsWith(".json") ? SchemaType.JSON : SchemaType.AVRO;
        try {
            return detect(SchemaText.parse(text), usual);
        } catch (IllegalArgumentException e) {
            return PROTO_START.matcher(text).find() ? SchemaType.PROTOBUF : usual;
        }
    }

    private static SchemaType detect(JsonNode schema, SchemaType usual) {
        String type = schema.path("type").asText();
        if (schema.isArray() || schema.isTextual() || AVRO_ONLY.contains(type)) {
            return SchemaType.AVRO;
        }
        boolean json = !schema.path("type").isTextual()
                || JSON_ONLY_TYPES.contains(type)
                || JSON_ONLY_KEYWORDS.stream().anyMatch(schema::has);
        return json ? SchemaType.JSON : usual;
    }

    /** The names in a schema that a reference must stand behind. */
    static List<String> namesToResolve(SchemaType type, String name, String text) throws SchemaException {
        return guarded(type, name, () -> switch (type) {
            case AVRO -> AvroNames.undefinedIn(SchemaText.parse(text));
            case PROTOBUF -> ProtoFiles.importsIn(name, text);
            case JSON -> References.namedIn(SchemaText.parse(text));
        });
    }

    /** The references are texts by name, each after those that it uses. */
    static ValueWriter compile(
            SchemaType type, String name, String text, Map<String, String> references, InputRules rules)
            throws SchemaException {
        if (rules.message() != null && type != SchemaType.PROTOBUF) {
            throw new SchemaException("a message is named, but " + name + " is not a Protobuf schema");
        }
        return guarded(type, name, () -> switch (type) {
            case AVRO -> AvroCompiler.compile(text, references.values());
            case PROTOBUF -> ProtobufWriter.compile(name, text, references, rules.message());
            case JSON -> JsonSchemaWriter.compile(SchemaText.parse(text), references);
        });
    }

    private static <T> T guarded(SchemaType type, String name, Step<T> step) throws SchemaException {
        try {
            return step.run();
        } catch (RuntimeException | StackOverflowError e) {
            throw new SchemaException(name + " is not a valid " + type.noun() + ": " + SchemaText.reason(e));
        }
    }
}
