package dev.waybill.schema.internal.source;

import static java.util.Objects.requireNonNull;

import dev.waybill.schema.SchemaException;
import dev.waybill.schema.internal.avro.AvroNames;
import dev.waybill.schema.internal.json.SchemaText;
import dev.waybill.schema.internal.registry.Reference;
import dev.waybill.schema.internal.registry.RegisteredSchema;
import dev.waybill.schema.internal.registry.RegistryClient;
import dev.waybill.schema.internal.registry.SchemaType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers everything that a schema refers to, from files beside it and from the registry. */
final class ReferenceGraph {
    private static final int DEEPEST = 32;
    private static final int MOST = 1000;

    /** A schema that the user gave, or that one of those names. */
    sealed interface Node {}

    /** A text that has yet to be found in the registry, with what each name in it stands for. */
    record Local(String text, Map<String, Node> references) implements Node {}

    /** A version that the registry has. */
    record Remote(String subject, int version) implements Node {}

    private final @Nullable RegistryClient registry;
    private final SchemaType type;
    private final Map<String, String> texts = new LinkedHashMap<>();
    private final Map<String, Node> nodes = new HashMap<>();
    private final Map<String, Path> files = new HashMap<>();
    private final Set<String> seen = new HashSet<>();
    private final List<Path> reading = new ArrayList<>();

    ReferenceGraph(@Nullable RegistryClient registry, SchemaType type) {
        this.registry = registry;
        this.type = type;
    }

    /** The texts by name, each after those that it uses. */
    Map<String, String> texts() {
        return texts;
    }

    /** A name that comes again keeps its first meaning, as it does for consumers. That also ends any cycle. */
    void addReferencesOf(RegisteredSchema schema, int depth) throws SchemaException {
        for (Reference reference : schema.references()) {
            if (visit(reference.name(), depth)) {
                RegisteredSchema referenced = requireNonNull(registry)
                        .findReferenced(reference)
                        .orElseThrow(() -> new SchemaException(schema.describe() + " refers to version "
                                + reference.version() + " of " + reference.subject() + ", which the registry lacks"));
                add(reference.name(), new Remote(reference.subject(), reference.version()), referenced, depth);
            }
        }
    }

    /** The file is null for inline text. */
    Local addLocal(String label, String text, @Nullable Path file, int depth) throws SchemaException {
        if (file != null) {
            Path real = file.toAbsolutePath().normalize();
            if (reading.contains(real)) {
                throw cycle(label);
            }
            reading.add(real);
        }
        Map<String, Node> references = new LinkedHashMap<>();
        for (String name : Formats.namesToResolve(type, label, text)) {
            Path found =
                    file == null ? null : SchemaFiles.find(type, name, file).orElse(null);
            if (found == null && type == SchemaType.AVRO && isDefinedInside(name)) {
                continue;
            }
            references.put(name, found == null ? fromRegistry(name, label, depth) : fromFile(name, found, depth));
        }
        if (file != null) {
            reading.remove(reading.size() - 1);
        }
        return new Local(text, references);
    }

    /** Whether an Avro type came with an earlier reference, nested in the type that the reference is named for. */
    private boolean isDefinedInside(String name) {
        return !nodes.containsKey(name)
                && texts.values().stream()
                        .anyMatch(text ->
                                AvroNames.definedIn(SchemaText.parse(text)).contains(name));
    }

    private Node fromFile(String name, Path file, int depth) throws SchemaException {
        Path real = file.toAbsolutePath().normalize();
        Path other = files.putIfAbsent(name, real);
        if (other != null && !other.equals(real)) {
            throw new SchemaException(name + " stands for both " + other + " and " + real + "; rename one");
        }
        if (visit(name, depth)) {
            String text = SchemaFiles.read(file);
            nodes.put(name, addLocal(file.toString(), text, file, depth + 1));
            texts.put(name, text);
        }
        return finished(name);
    }

    private Node fromRegistry(String name, String user, int depth) throws SchemaException {
        if (visit(name, depth)) {
            Optional<RegisteredSchema> latest =
                    registry == null ? Optional.empty() : registry.findVersion(name, "latest");
            RegisteredSchema schema = latest.orElseThrow(() -> new SchemaException(user + " refers to "
                    + name.replaceFirst("//.*@", "//") + ", which is not defined in it, in a file beside it, or by a"
                    + " subject of that name in the registry; no other address is fetched"));
            add(name, new Remote(name, schema.version()), schema, depth);
        }
        return finished(name);
    }

    private void add(String name, Remote node, RegisteredSchema schema, int depth) throws SchemaException {
        addReferencesOf(schema, depth + 1);
        nodes.put(name, node);
        texts.put(name, schema.text());
    }

    private Node finished(String name) throws SchemaException {
        Node node = nodes.get(name);
        if (node == null) {
            throw cycle(name);
        }
        return node;
    }

    private SchemaException cycle(String name) {
        String chain = reading.stream().map(file -> file.getFileName() + " -> ").collect(Collectors.joining());
        return new SchemaException(
                "schema files refer to each other in a cycle, which a registry cannot hold: " + chain + name);
    }

    private boolean visit(String name, int depth) throws SchemaException {
        if (!seen.add(name)) {
            return false;
        }
        if (depth >= DEEPEST || seen.size() > MOST) {
            throw new SchemaException(
                    "the schema's references go more than " + DEEPEST + " deep, or are more than " + MOST);
        }
        return true;
    }
}
