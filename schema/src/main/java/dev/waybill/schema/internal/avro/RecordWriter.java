package dev.waybill.schema.internal.avro;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.schema.internal.json.FieldNames;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import java.io.IOException;
import org.apache.avro.Schema;

/**
 * A JSON object as an Avro record. Members are encoded as they come. Only if that was not the schema's order, or one
 * was left out, are their bytes then rearranged.
 */
final class RecordWriter extends ObjectWriter {
    private final FieldNames names;
    private final FieldWriter[] fields;
    private final Schema schema;

    RecordWriter(Schema schema) {
        this.schema = schema;
        this.names = new FieldNames(
                schema.getFields().stream().map(Schema.Field::name).toList());
        this.fields = new FieldWriter[schema.getFields().size()];
    }

    /** This is apart from the constructor because a record may contain itself. */
    void compileFields(AvroCompiler compiler) {
        for (Schema.Field field : schema.getFields()) {
            fields[field.pos()] = new FieldWriter(field, compiler.writer(field.schema()));
        }
    }

    @Override
    boolean accepts(String name) {
        return names.has(name);
    }

    @Override
    void writeMembers(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        int start = out.size();
        // Each field's start and end in the buffer. The frame comes first, so 0 means that it was not given.
        int[] spans = new int[2 * fields.length];
        int given = 0;
        boolean inOrder = true;
        for (; in.token() != JsonToken.END_OBJECT; in.next()) {
            int index = names.indexOf(in);
            if (spans[2 * index] != 0) {
                throw Mismatch.repeatedField(in.name());
            }
            inOrder &= index == given++;
            spans[2 * index] = out.size();
            in.next();
            fields[index].write(in, out);
            spans[2 * index + 1] = out.size();
        }
        if (inOrder) {
            for (int i = given; i < fields.length; i++) {
                fields[i].writeAbsent(out);
            }
        } else {
            rearrange(start, spans, out);
        }
    }

    private void rearrange(int start, int[] spans, RecordBuffer out) throws Mismatch {
        byte[] written = out.cut(start);
        for (int i = 0; i < fields.length; i++) {
            if (spans[2 * i] == 0) {
                fields[i].writeAbsent(out);
            } else {
                out.append(written, spans[2 * i] - start, spans[2 * i + 1] - start);
            }
        }
    }
}
