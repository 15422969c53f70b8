package dev.waybill.schema.internal.avro;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the named types that a schema uses and does not define. Avro's parser names only one, in a message. */
public final class AvroNames {
    private static final Set<String> PRIMITIVES =
            Set.of("null", "boolean", "int", "long", "float", "double", "bytes", "string");

    private final Set<String> defined = new HashSet<>();
    private final Set<String> used = new LinkedHashSet<>();

    private AvroNames() {}

    /** The full names, in order of first use. */
    public static List<String> undefinedIn(JsonNode schema) {
        AvroNames names = new AvroNames();
        names.visit(schema, "");
        return names.used.stream().filter(name -> !names.defined.contains(name)).toList();
    }

    /** The full names of the types that it defines, at any depth. */
    public static Set<String> definedIn(JsonNode schema) {
        AvroNames names = new AvroNames();
        names.visit(schema, "");
        return names.defined;
    }

    private void visit(JsonNode schema, String namespace) {
        if (schema.isArray()) {
            schema.forEach(branch -> visit(branch, namespace));
        } else if (schema.isTextual() && !PRIMITIVES.contains(schema.asText())) {
            used.add(qualify(schema.asText(), namespace));
        } else if (schema.isObject()) {
            switch (schema.path("type").asText()) {
                case "array" -> visit(schema.path("items"), namespace);
                case "map" -> visit(schema.path("values"), namespace);
                case "record", "error", "enum", "fixed" -> define(schema, namespace);
                default -> visit(schema.path("type"), namespace);
            }
        }
    }

    private void define(JsonNode schema, String outerNamespace) {
        String name =
                qualify(schema.path("name").asText(), schema.path("namespace").asText(outerNamespace));
        defined.add(name);
        String namespace = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        schema.path("fields").forEach(field -> visit(field.path("type"), namespace));
    }

    private static String qualify(String name, String namespace) {
        return name.contains(".") || namespace.isEmpty() ? name : namespace + "." + name;
    }
}
