package dev.waybill.schema.internal.avro;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.json.ValueWriter;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** A JSON object as one block of an Avro map. */
final class MapWriter extends ObjectWriter {
    private final ValueWriter values;

    MapWriter(ValueWriter values) {
        this.values = values;
    }

    @Override
    boolean accepts(String name) {
        return true;
    }

    @Override
    void writeMembers(JsonInput in, RecordBuffer out) throws IOException, Mismatch {
        int start = Binary.startBlock(out);
        Set<String> keys = new HashSet<>();
        for (; in.token() != JsonToken.END_OBJECT; in.next()) {
            String key = in.name();
            if (!keys.add(key)) {
                throw Mismatch.repeatedField(key);
            }
            try {
                Binary.writeString(JsonInput.wellFormed(key), out);
                in.next();
                values.write(in, out);
            } catch (Mismatch e) {
                throw e.in(key);
            }
        }
        Binary.endBlock(start, keys.size(), out);
    }
}
