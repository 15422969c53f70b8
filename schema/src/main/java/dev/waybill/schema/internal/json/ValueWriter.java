package dev.waybill.schema.internal.json;

import java.io.IOException;

/** A compiled schema, or a part of one. */
@FunctionalInterface
public interface ValueWriter {
    /** Appends the value whose first token {@code in} is at, and leaves {@code in} at its last. */
    void write(JsonInput in, RecordBuffer out) throws IOException, Mismatch;
}
