package dev.waybill.schema.internal.avro;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.IOException;

/** A JSON array as one block of an Avro array. */
final class ArrayWriter implements ValueWriter {
    private final ValueWriter items;

    ArrayWriter(ValueWriter items) {
        this.items = items;
    }

    @Override
    public void write(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        if (in.isCell()) {
            ObjectWriter.writeCell(this, "an array", in, out);
            return;
        }
        if (in.token() != JsonToken.START_ARRAY) {
            throw in.mismatch("an array");
        }
        int start = Binary.startBlock(out);
        int count = 0;
        for (; in.next() != JsonToken.END_ARRAY; count++) {
            try {
                items.write(in, out);
            } catch (Mismatch e) {
                throw e.at(count);
            }
        }
        Binary.endBlock(start, count, out);
    }
}
