package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.input.Slice;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A copy of the open transaction's records, packed in one array, so that it can be sent again even from a pipe. */
final class ReplayBuffer {
    private static final int FULL_BYTES = 16 << 20;
    private static final int FIXED_BYTES = 2 * Long.BYTES + 4 * Integer.BYTES;
    private static final int NULL = -1;

    private final String topic;
    private final Slice scratch = new Slice();
    private ByteBuffer packed = ByteBuffer.allocate(64 * 1024);
    private int records;

    ReplayBuffer(String topic) {
        this.topic = topic;
    }

    void add(Entry entry) {
        makeRoom(Math.toIntExact(FIXED_BYTES + entry.size() + 2L * Integer.BYTES * entry.headers.size()));
        packed.putLong(entry.id).putLong(entry.timestamp).putInt(entry.partition);
        put(entry.key);
        put(entry.value);
        packed.putInt(entry.headers.size());
        for (int i = 0; i < entry.headers.size(); i++) {
            put(entry.headers.get(i).name);
            put(entry.headers.get(i).value);
        }
        records++;
    }

    /** Hands over each record, in order, except the refused ones, which are forgotten. */
    void replayWithout(List<RefusedRecord> refused, Consumer<Entry> action) {
        Map<RefusedRecord, Integer> left = new HashMap<>();
        refused.forEach(record -> left.merge(record, 1, Integer::sum));
        ByteBuffer old = packed.flip();
        packed = ByteBuffer.allocate(old.capacity());
        records = 0;
        Entry entry = new Entry();
        while (old.hasRemaining()) {
            take(old, entry);
            Integer stillToDrop = left.computeIfPresent(RefusedRecord.of(entry), (record, count) -> count - 1);
            if (stillToDrop == null || stillToDrop < 0) {
                add(entry);
                action.accept(entry);
            }
        }
    }

    int records() {
        return records;
    }

    /** The id of the first record; 0 if there is none. */
    long firstId() {
        return records == 0 ? 0 : packed.getLong(0);
    }

    boolean isFull() {
        return packed.position() >= FULL_BYTES;
    }

    void clear() {
        packed.clear();
        records = 0;
    }

    private void makeRoom(int bytes) {
        if (packed.remaining() < bytes) {
            int doubled = Math.min(2 * packed.capacity(), FULL_BYTES + (1 << 20));
            packed = ByteBuffer.allocate(Math.max(doubled, packed.position() + bytes))
                    .put(packed.flip());
        }
    }

    private void put(byte @Nullable [] bytes) {
        scratch.set(bytes);
        put(scratch);
    }

    private void put(Slice bytes) {
        packed.putInt(bytes.isNull() ? NULL : bytes.length()).put(bytes.array(), bytes.start(), bytes.length());
    }

    private void take(ByteBuffer from, Entry entry) {
        entry.clear();
        entry.topic = topic;
        entry.id = from.getLong();
        entry.timestamp = from.getLong();
        entry.partition = from.getInt();
        take(from, entry.key);
        take(from, entry.value);
        for (int left = from.getInt(); left > 0; left--) {
            byte[] name = new byte[from.getInt()];
            from.get(name);
            take(from, scratch);
            entry.headers.add(new Entry.Field(name, scratch.copy()));
        }
    }

    private static void take(ByteBuffer from, Slice into) {
        int length = from.getInt();
        if (length == NULL) {
            into.set(null);
        } else {
            int start = from.arrayOffset() + from.position();
            into.set(from.array(), start, start + length);
            from.position(from.position() + length);
        }
    }
}
