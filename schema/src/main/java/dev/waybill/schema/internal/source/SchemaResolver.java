package dev.waybill.schema.internal.source;

import dev.waybill.schema.Registration;
import dev.waybill.schema.SchemaException;
import dev.waybill.schema.internal.json.InputRules;
import dev.waybill.schema.internal.json.ValueWriter;
import dev.waybill.schema.internal.registry.Reference;
import dev.waybill.schema.internal.registry.RegisteredSchema;
import dev.waybill.schema.internal.registry.RegistryClient;
import dev.waybill.schema.internal.registry.SchemaType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the chosen schema, compiles it, and learns its id. */
public final class SchemaResolver {
    /** The id is 0 in a dry run of a schema that is not registered. */
    public record Resolved(int id, String description, ValueWriter writer) {}

    private final @Nullable RegistryClient registry;
    private final Registration registration;
    private final Map<String, Optional<RegisteredSchema>> settled = new HashMap<>();

    public SchemaResolver(@Nullable RegistryClient registry, Registration registration) {
        this.registry = registry;
        this.registration = registration;
    }

    /** The type is null unless the user named it. */
    public Resolved resolve(Origin origin, @Nullable SchemaType type, String subject, InputRules rules)
            throws SchemaException {
        if (origin instanceof Origin.File file) {
            return local(file.path(), SchemaFiles.read(file.path()), type, subject, rules);
        }
        if (origin instanceof Origin.Text text) {
            return local(null, text.text(), type, subject, rules);
        }
        RegisteredSchema schema = origin instanceof Origin.Id id
                ? registry().findId(id.id()).orElseThrow(() -> lacks("schema with the id " + id.id()))
                : version((Origin.Version) origin, subject);
        if (type != null && type != schema.type()) {
            throw new SchemaException(schema.describe() + " is not of the format " + type);
        }
        return compile(schema, rules);
    }

    private RegisteredSchema version(Origin.Version wanted, String topicSubject) throws SchemaException {
        String subject = Objects.requireNonNullElse(wanted.subject(), topicSubject);
        Optional<RegisteredSchema> found = registry().findVersion(subject, wanted.version());
        if (found.isPresent()) {
            return found.get();
        }
        Optional<RegisteredSchema> latest =
                wanted.version().equals("latest") ? found : registry().findVersion(subject, "latest");
        throw lacks(latest.map(newest ->
                        "version " + wanted.version() + " of " + subject + ", whose newest is " + newest.version())
                .orElse("subject " + subject + "; name another, or give a schema file and --register"));
    }

    private Resolved compile(RegisteredSchema schema, InputRules rules) throws SchemaException {
        ReferenceGraph graph = new ReferenceGraph(registry, schema.type());
        graph.addReferencesOf(schema, 0);
        ValueWriter writer = Formats.compile(schema.type(), schema.describe(), schema.text(), graph.texts(), rules);
        return new Resolved(schema.id(), schema.describe(), writer);
    }

    private Resolved local(
            @Nullable Path file, String text, @Nullable SchemaType given, String subject, InputRules rules)
            throws SchemaException {
        String label = file == null ? "the inline schema" : file.toString();
        SchemaType type = given != null ? given : Formats.detect(file == null ? "" : label, text);
        ReferenceGraph graph = new ReferenceGraph(registry, type);
        ReferenceGraph.Local root = graph.addLocal(label, text, file, 0);
        ValueWriter writer = Formats.compile(type, label, text, graph.texts(), rules);
        Optional<RegisteredSchema> registered = registry == null && registration == Registration.DRY_RUN
                ? Optional.empty()
                : settle(root, type, subject, label);
        if (registered.isEmpty()) {
            String state = registry == null ? "not looked up" : "not registered under " + subject;
            return new Resolved(0, type.noun() + (file == null ? "" : " " + file) + " (" + state + ")", writer);
        }
        // Consumers decode by the registry's text, so that one decides if it was matched after normalizing.
        RegisteredSchema schema = registered.get();
        return schema.text().equals(text)
                ? new Resolved(schema.id(), schema.describe(), writer)
                : compile(schema, rules);
    }

    /** Finds or registers a text, after what it refers to. Each of those has its name as its subject. */
    private Optional<RegisteredSchema> settle(
            ReferenceGraph.Local schema, SchemaType type, String subject, String label) throws SchemaException {
        List<Reference> references = new ArrayList<>();
        for (Map.Entry<String, ReferenceGraph.Node> entry : schema.references().entrySet()) {
            String name = entry.getKey();
            if (entry.getValue() instanceof ReferenceGraph.Remote remote) {
                references.add(new Reference(name, remote.subject(), remote.version()));
                continue;
            }
            Optional<RegisteredSchema> imported = settled.get(name);
            if (imported == null) {
                imported = settle(
                        (ReferenceGraph.Local) entry.getValue(), type, name, name + ", which " + label + " uses,");
                settled.put(name, imported);
            }
            if (imported.isEmpty()) {
                return imported;
            }
            references.add(new Reference(name, name, imported.get().version()));
        }
        Optional<RegisteredSchema> found = registry().lookUp(subject, type, schema.text(), references);
        if (found.isPresent() || registration == Registration.DRY_RUN) {
            return found;
        }
        if (registration == Registration.LOOK_UP) {
            throw new SchemaException(label + " is not registered under " + subject + " at " + registry
                    + "; --register registers it, and \"latest\" takes the subject's newest version");
        }
        return Optional.of(registry().register(subject, type, schema.text(), references));
    }

    private RegistryClient registry() throws SchemaException {
        if (registry == null) {
            throw new SchemaException(SchemaException.Kind.CONFIGURATION, "a schema needs --schema-registry URL");
        }
        return registry;
    }

    private SchemaException lacks(String what) {
        return new SchemaException("the schema registry at " + registry + " has no " + what);
    }
}
