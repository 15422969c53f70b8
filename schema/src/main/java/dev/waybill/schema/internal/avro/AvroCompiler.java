package dev.waybill.schema.internal.avro;

import dev.waybill.schema.internal.json.ValueWriter;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Makes one writer for each part of a schema. */
public final class AvroCompiler {
    private final Map<String, RecordWriter> records = new HashMap<>();

    private AvroCompiler() {}

    /** The references are the texts that define the named types, each after those that it uses. */
    public static ValueWriter compile(String text, Collection<String> references) {
        // Registries hold schemas with names and defaults that Avro now refuses. A bad default fails only when needed.
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        new LinkedHashSet<>(references).forEach(parser::parse);
        return new AvroCompiler().writer(parser.parse(text));
    }

    ValueWriter writer(Schema schema) {
        return switch (schema.getType()) {
            case RECORD -> record(schema);
            case ARRAY -> new ArrayWriter(writer(schema.getElementType()));
            case MAP -> new MapWriter(writer(schema.getValueType()));
            case UNION -> new UnionWriter(schema, this);
            default -> ScalarWriters.of(schema);
        };
    }

    private RecordWriter record(Schema schema) {
        RecordWriter writer = records.get(schema.getFullName());
        if (writer == null) {
            writer = new RecordWriter(schema);
            records.put(schema.getFullName(), writer);
            writer.compileFields(this);
        }
        return writer;
    }
}
