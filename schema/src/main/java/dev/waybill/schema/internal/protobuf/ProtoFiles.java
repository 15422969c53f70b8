package dev.waybill.schema.internal.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import dev.waybill.schema.SchemaException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A .proto file and those that it imports, linked. */
public final class ProtoFiles {
    // Registries know these files themselves, so schemas import them without a reference.
    private static final Pattern BUILT_IN = Pattern.compile("google/(protobuf|type)/\\w+\\.proto");
    private static final Map<String, String> CONFLUENT = Map.of(
            // It declares only options, which have no bearing on a record's bytes.
            "confluent/meta.proto",
            "syntax = \"proto3\"; package confluent;",
            "confluent/type/decimal.proto",
            "syntax = \"proto3\"; package confluent.type;"
                    + " message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }");

    private final Map<String, String> references;
    private final Map<String, FileDescriptor> linked = new LinkedHashMap<>();
    private final Set<String> linking = new LinkedHashSet<>();

    ProtoFiles(Map<String, String> references) {
        this.references = references;
    }

    /** The imports that need a reference. */
    public static List<String> importsIn(String name, String text) {
        return imports(parse(name, text)).stream()
                .filter(file -> builtIn(file) == null)
                .toList();
    }

    FileDescriptor link(String name, String text) throws SchemaException {
        if (!linking.add(name)) {
            throw new SchemaException("imports form a cycle: " + String.join(" -> ", linking) + " -> " + name);
        }
        ProtoFileElement file = parse(name, text);
        List<FileDescriptor> dependencies = new ArrayList<>();
        for (String imported : imports(file)) {
            dependencies.add(dependency(imported, /* importer= */ name));
        }
        try {
            FileDescriptor descriptor = FileDescriptor.buildFrom(
                    DescriptorBuilder.build(name, file, imports(file)), dependencies.toArray(FileDescriptor[]::new));
            linking.remove(name);
            linked.put(name, descriptor);
            return descriptor;
        } catch (DescriptorValidationException e) {
            throw new SchemaException(name + " is not a valid Protobuf schema: " + e.getMessage());
        }
    }

    /** Every message of every linked file, by its full name. */
    Map<String, Descriptor> messages() {
        Map<String, Descriptor> messages = new HashMap<>();
        linked.values().stream()
                .flatMap(file -> withNested(file.getMessageTypes()))
                .forEach(message -> messages.put(message.getFullName(), message));
        return messages;
    }

    static Stream<Descriptor> withNested(List<Descriptor> messages) {
        return messages.stream()
                .filter(message -> !message.getOptions().getMapEntry())
                .flatMap(message -> Stream.concat(Stream.of(message), withNested(message.getNestedTypes())));
    }

    private FileDescriptor dependency(String name, String importer) throws SchemaException {
        FileDescriptor known =
                name.equals("google/protobuf/descriptor.proto") ? DescriptorProtos.getDescriptor() : linked.get(name);
        if (known != null) {
            return known;
        }
        // Ours come first, because the JSON forms of Google's types rely on their fields.
        String text = builtIn(name);
        text = text != null ? text : references.get(name);
        if (text == null) {
            throw new SchemaException(importer + " imports " + name + ", which is not among its references");
        }
        return link(name, text);
    }

    private static ProtoFileElement parse(String name, String text) {
        return ProtoParser.Companion.parse(Location.Companion.get(name), text);
    }

    private static List<String> imports(ProtoFileElement file) {
        return Stream.of(file.getPublicImports(), file.getImports(), file.getWeakImports())
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    private static @Nullable String builtIn(String name) {
        if (!BUILT_IN.matcher(name).matches()) {
            return CONFLUENT.get(name);
        }
        try (InputStream in = ProtoFiles.class.getResourceAsStream("/" + name)) {
            return in == null ? null : new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
