package dev.waybill.schema.internal.avro;

import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/** One field of a record, and what stands in for it when it is left out or its cell is blank. */
final class FieldWriter {
    private final Schema.Field field;
    private final ValueWriter value;
    private final boolean nullable;
    private final boolean takesText;
    private byte @Nullable [] whenAbsent;

    FieldWriter(Schema.Field field, ValueWriter value) {
        this.field = field;
        this.value = value;
        this.nullable = field.schema().isNullable();
        this.takesText = ScalarWriters.takesAnyText(field.schema());
    }

    void write(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        if (!nullable && !takesText && field.hasDefaultValue() && in.isBlankCell()) {
            writeAbsent(out);
            return;
        }
        try {
            value.write(in, out);
        } catch (Mismatch e) {
            throw e.in(field.name());
        }
    }

    void writeAbsent(RecordBuffer out) throws Mismatch {
        if (whenAbsent == null) {
            whenAbsent = encodeAbsent();
        }
        out.append(whenAbsent);
    }

    private byte[] encodeAbsent() throws Mismatch {
        String expected = ScalarWriters.describe(field.schema());
        if (!field.hasDefaultValue() && !nullable) {
            throw Mismatch.missingField(field.name(), expected);
        }
        // The fast reader would load any class that the schema's "java-class" names.
        GenericData data = new GenericData().setFastReaderEnabled(false);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            if (field.hasDefaultValue() && !field.schema().isValidDefault(Accessor.defaultValue(field))) {
                throw Mismatch.missingField(field.name(), expected + " (the schema's default is not one)");
            }
            new GenericDatumWriter<>(field.schema(), data)
                    .write(
                            field.hasDefaultValue() ? data.getDefaultValue(field) : null,
                            EncoderFactory.get().directBinaryEncoder(bytes, null));
            return bytes.toByteArray();
        } catch (IOException | RuntimeException e) {
            throw Mismatch.missingField(field.name(), expected + " (the schema's default is not one)");
        }
    }
}
