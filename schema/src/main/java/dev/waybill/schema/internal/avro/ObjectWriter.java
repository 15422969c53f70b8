package dev.waybill.schema.internal.avro;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.IOException;

/** A record or a map. A union looks at an object's first name before it hands the object over. */
abstract class ObjectWriter implements ValueWriter {
    /** Whether an object with this member could fit. */
    abstract boolean accepts(String name);

    /** Writes an object of which {@code in} is at the first member's name, or at the end. */
    abstract void writeMembers(JsonInput in, RecordBuffer out) throws IOException, Mismatch;

    @Override
    public final void write(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        if (in.token() == JsonToken.START_OBJECT) {
            in.next();
            writeMembers(in, out);
        } else if (in.isCell()) {
            writeCell(this, "an object", in, out);
        } else {
            throw in.mismatch("an object");
        }
    }

    /** Writes the JSON that a cell holds. */
    static void writeCell(ValueWriter writer, String expected, JsonInput in, RecordBuffer out)
            throws IOException, Mismatch {
        in.readCell(expected, json -> {
            writer.write(json, out);
            return out;
        });
    }
}
