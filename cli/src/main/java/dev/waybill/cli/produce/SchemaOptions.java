package dev.waybill.cli.produce;

import static java.util.Objects.requireNonNull;

import dev.waybill.cli.options.ClientSettings;
import dev.waybill.cli.schema.SchemaRequest;
import dev.waybill.cli.shell.UsageException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name schemas, and the properties of Confluent's console producers that do. */
final class SchemaOptions {
    private static final String URL = "schema.registry.url";
    private static final String CONFLUENT = "io.confluent.kafka.serializers.";

    @Option(
            names = "--schema-registry",
            paramLabel = "URL",
            description = "A registry with Confluent's REST interface.")
    private @Nullable String url;

    @Option(
            names = "--value-schema",
            paramLabel = "SCHEMA",
            description = "Encode values by: latest, id:N, SUBJECT[@VERSION], or a .avsc, .proto or .json file.")
    private @Nullable String valueSchema;

    @Option(names = "--key-schema", paramLabel = "SCHEMA", description = "The same, for keys.")
    private @Nullable String keySchema;

    @Option(names = "--value-message", paramLabel = "NAME", description = "The Protobuf message. Default: the first.")
    private @Nullable String valueMessage;

    @Option(names = "--key-message", paramLabel = "NAME", description = "The same, for keys.")
    private @Nullable String keyMessage;

    @Option(names = "--register", description = "Register a schema file that the registry does not have.")
    private boolean register;

    /**
     * What is asked for, or null if no schema is. Whatever concerns schemas is taken out of the producer's settings and
     * the format's reader properties.
     */
    @Nullable
    SchemaRequest request(
            ClientSettings given,
            Map<String, String> settings,
            FormatOptions formats,
            RecordOptions records,
            boolean dryRun) {
        // A reader of one's own, Confluent's among them, does its own encoding and is given all its properties.
        Map<String, String> properties = formats.usesPlugin() ? new HashMap<>() : formats.readerProperties();
        boolean lines = formats.isLines();
        if (isTrue(properties.remove("use.latest.version")) && valueSchema == null) {
            properties.keySet().removeAll(List.of("value.schema", "value.schema.file", "value.schema.id"));
            valueSchema = "latest";
        }
        SchemaRequest.Part key =
                part("key", keySchema, keyMessage, properties, settings, lines && formats.parsesKeys());
        SchemaRequest.Part value = part("value", valueSchema, valueMessage, properties, settings, lines);
        boolean autoRegister = isTrue(properties.remove("auto.register"));
        autoRegister |= isTrue(properties.remove("auto.register.schemas"));
        if (key == null && value == null) {
            if (url != null || register || autoRegister || given.hasRegistryFlags() || properties.containsKey(URL)) {
                throw new UsageException(
                        "the schema registry has no effect without a schema, such as --value-schema latest");
            }
            return null;
        }
        if (key != null && !formats.findsKeys() && !records.hasFallbackKey()) {
            throw new UsageException("a key schema has no effect without keys; give --key-field or -K");
        }
        Map<String, String> registry = registry(given, properties);
        if (!dryRun && !registry.containsKey(URL)) {
            throw new UsageException("name the schema registry with --schema-registry URL");
        }
        return new SchemaRequest(
                registry,
                key,
                value,
                records.topic(),
                register || autoRegister,
                dryRun,
                formats.isTable(),
                formats.marksNulls(),
                formats.zone());
    }

    private Map<String, String> registry(ClientSettings given, Map<String, String> properties) {
        Map<String, String> registry = given.registry();
        for (String name : List.copyOf(properties.keySet())) {
            if (ClientSettings.isRegistryKey(name)) {
                registry.put(name, given.withVariables(requireNonNull(properties.remove(name))));
            }
        }
        if (url != null) {
            registry.put(URL, url);
        }
        return registry;
    }

    private static SchemaRequest.@Nullable Part part(
            String name,
            @Nullable String flag,
            @Nullable String messageFlag,
            Map<String, String> properties,
            Map<String, String> settings,
            boolean consoleInput) {
        String text = properties.remove(name + ".schema");
        String id = properties.remove(name + ".schema.id");
        String file = properties.remove(name + ".schema.file");
        String messageProperty = properties.remove(name + ".schema.full.name");
        String message = messageFlag == null ? messageProperty : messageFlag;
        String serializer = properties.remove(name + ".serializer");
        if (serializer != null) {
            settings.put(name + ".serializer", serializer);
        }
        int ways = (flag == null ? 0 : 1) + (text == null ? 0 : 1) + (id == null ? 0 : 1) + (file == null ? 0 : 1);
        if (ways > 1) {
            throw new UsageException(
                    "choose one of --%1$s-schema, %1$s.schema, %1$s.schema.id and %1$s.schema.file".formatted(name));
        }
        if (ways == 0) {
            if (message != null) {
                throw new UsageException("--" + name + "-message has no effect without --" + name + "-schema");
            }
            return null;
        }
        String format = formatOf(settings.getOrDefault(name + ".serializer", ""));
        if (format != null) {
            settings.remove(name + ".serializer");
        }
        if (flag != null) {
            return new SchemaRequest.Part(SchemaRequest.Form.CHOICE, flag, format, message, false);
        }
        if (id != null) {
            return new SchemaRequest.Part(SchemaRequest.Form.CHOICE, "id:" + id, format, message, consoleInput);
        }
        return text != null
                ? new SchemaRequest.Part(SchemaRequest.Form.TEXT, text, format, message, consoleInput)
                : new SchemaRequest.Part(SchemaRequest.Form.FILE, requireNonNull(file), format, message, consoleInput);
    }

    /** The format that one of Confluent's serializers writes, which is then what we write. */
    private static @Nullable String formatOf(String serializer) {
        return switch (serializer.strip()) {
            case CONFLUENT + "KafkaAvroSerializer" -> "AVRO";
            case CONFLUENT + "protobuf.KafkaProtobufSerializer" -> "PROTOBUF";
            case CONFLUENT + "json.KafkaJsonSchemaSerializer" -> "JSON";
            default -> null;
        };
    }

    private static boolean isTrue(@Nullable String value) {
        return value != null && Boolean.parseBoolean(value.strip());
    }
}
