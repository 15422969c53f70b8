package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.input.Slice;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What tells a refused record from the others of its transaction. Its id cannot: a line of JSON may hold many. */
record RefusedRecord(
        long id, @Nullable ByteBuffer key, @Nullable ByteBuffer value) {
    static RefusedRecord of(Entry entry) {
        return new RefusedRecord(entry.id, view(entry.key), view(entry.value));
    }

    private static @Nullable ByteBuffer view(Slice bytes) {
        return bytes.isNull() ? null : ByteBuffer.wrap(bytes.array(), bytes.start(), bytes.length());
    }
}
