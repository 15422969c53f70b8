package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.produce.input.Slice;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * What one line of input came to: a record, or a problem. One entry is filled in again for each line and its slices
 * point into the read buffer, so whoever wants to keep anything must copy it.
 */
public final class Entry {
    /** Stands for a partition or timestamp that is not given. */
    public static final int UNSET = -1;

    public final Slice key = new Slice();
    public final Slice value = new Slice();
    public final List<Field> headers = new ArrayList<>();
    public @Nullable String topic;
    public int partition = UNSET;
    public long timestamp = UNSET;

    /** Where it was in the input; see {@link Input#place}. */
    public long id;

    /** Why it cannot be sent. The words before any colon are the same for all problems of one kind. */
    public @Nullable String problem;

    /** False if the problem is that no record could be made of the line. */
    public boolean parsed = true;

    /** Its number in a JSON array, from 1, since a line may hold many; otherwise 0. */
    public long element;

    /** How many rows of input it stands for: more than one if a stray quote has run them together. */
    public long rows = 1;

    /** The line as it was read; null if it was too long to hold, or if the format has no lines. */
    public final Slice raw = new Slice();

    /** An entry with the contents of a Kafka record. */
    public static Entry of(long id, ProducerRecord<byte[], byte[]> record) {
        Entry entry = new Entry();
        entry.id = id;
        entry.fillFrom(record);
        return entry;
    }

    /** Makes this an empty record. */
    public void clear() {
        key.set(null);
        value.set(null);
        headers.clear();
        topic = null;
        partition = UNSET;
        timestamp = UNSET;
        problem = null;
        parsed = true;
        rows = 1;
        raw.set(null);
        element = 0;
    }

    void fillFrom(ProducerRecord<byte[], byte[]> record) {
        topic = record.topic();
        key.set(record.key());
        value.set(record.value());
        partition = record.partition() == null ? UNSET : record.partition();
        timestamp = record.timestamp() == null ? UNSET : record.timestamp();
        for (Header header : record.headers()) {
            headers.add(new Field(header.key().getBytes(UTF_8), header.value()));
        }
    }

    void unparseable(Slice line, String why) {
        problem = why;
        parsed = false;
        if (line.isNull()) {
            raw.set(null);
        } else {
            raw.set(line.array(), line.start(), line.end());
        }
    }

    /** The bytes in the key, the value and the headers. */
    public long size() {
        long size = (long) key.length() + value.length();
        for (int i = 0; i < headers.size(); i++) {
            size += headers.get(i).size();
        }
        return size;
    }

    /** A copy as a Kafka record. The topic must be known. */
    public ProducerRecord<byte[], byte[]> toRecord() {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                topic,
                partition == UNSET ? null : partition,
                timestamp == UNSET ? null : timestamp,
                key.copy(),
                value.copy());
        headers.forEach(header -> record.headers().add(new String(header.name, UTF_8), header.value));
        return record;
    }

    /** One header of a record. Nobody changes its arrays. */
    public static final class Field {
        public final byte[] name;
        public final byte @Nullable [] value;

        /** The name is UTF-8. */
        public Field(byte[] name, byte @Nullable [] value) {
            this.name = name;
            this.value = value;
        }

        int size() {
            return name.length + (value == null ? 0 : value.length);
        }
    }
}
