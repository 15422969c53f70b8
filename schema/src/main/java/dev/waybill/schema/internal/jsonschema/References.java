package dev.waybill.schema.internal.jsonschema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.AbsoluteIri;
import com.networknt.schema.resource.InputStreamSource;
import com.networknt.schema.resource.SchemaLoader;
import java.io.ByteArrayInputStream;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The validator's only source of schemas: the references, and the drafts' own in its jar. It opens no address. */
public final class References extends SchemaLoader {
    private static final Pattern DRAFT = Pattern.compile("https?://json-schema\\.org/draft[-/][\\w/-]+#?");
    private static final Set<String> DATA = Set.of("const", "default", "enum", "examples");
    private static final Set<String> NAMED = Set.of("properties", "patternProperties", "definitions", "$defs");

    private final Map<String, String> texts;

    References(Map<String, String> texts) {
        super(List.of(), List.of());
        this.texts = texts;
    }

    /** The other documents that a schema's {@code $ref} members name, as they are written. */
    public static List<String> namedIn(JsonNode schema) {
        Set<String> names = new LinkedHashSet<>();
        Set<String> own = new HashSet<>();
        collect(schema, names, own);
        return names.stream()
                .filter(name -> !name.isEmpty() && !DRAFT.matcher(name).matches())
                .filter(name -> own.stream().noneMatch(id -> matches(id, name)))
                .toList();
    }

    private static void collect(JsonNode node, Set<String> names, Set<String> own) {
        if (node.isArray()) {
            node.forEach(element -> collect(element, names, own));
        }
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            JsonNode value = member.getValue();
            if (NAMED.contains(member.getKey())) {
                value.forEach(schema -> collect(schema, names, own));
            } else if (member.getKey().equals("$ref") && value.isTextual()) {
                names.add(withoutFragment(value.asText()));
            } else if (member.getKey().equals("$id") && value.isTextual()) {
                own.add(withoutFragment(value.asText()));
            } else if (!DATA.contains(member.getKey())) {
                collect(value, names, own);
            }
        }
    }

    @Override
    public InputStreamSource getSchemaResource(AbsoluteIri address) {
        String wanted = address.toString();
        if (DRAFT.matcher(wanted).matches()) {
            return super.getSchemaResource(address);
        }
        // A reference is named as the $ref was written, and the validator asks for it made absolute.
        String text = texts.entrySet().stream()
                .filter(reference -> matches(wanted, withoutFragment(reference.getKey())))
                .max(Comparator.comparingInt(
                        reference -> withoutDots(reference.getKey()).length()))
                .map(Map.Entry::getValue)
                .orElseThrow(() -> new IllegalArgumentException("it refers to "
                        + wanted.replace(JsonSchemaWriter.BASE, "").replaceFirst("//.*@", "//")
                        + ", which is not among its references; no other address is fetched"));
        return () -> new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    private static boolean matches(String address, String name) {
        return address.equals(name) || address.endsWith("/" + withoutDots(name));
    }

    private static String withoutDots(String name) {
        return name.replaceFirst("^(\\.{0,2}/)+", "");
    }

    private static String withoutFragment(String name) {
        return name.contains("#") ? name.substring(0, name.indexOf('#')) : name;
    }
}
