package dev.waybill.schema;

import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.schema.internal.json.InputRules;
import dev.waybill.schema.internal.json.JsonInput;
import dev.waybill.schema.internal.json.Mismatch;
import dev.waybill.schema.internal.json.RecordBuffer;
import dev.waybill.schema.internal.source.SchemaResolver;
import java.io.IOException;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Encodes records by one schema and frames them: a zero byte, the schema's id, for Protobuf the message indexes, and
 * the data. Input is UTF-8, from {@code start} up to {@code end}, and is neither changed nor kept; each result is a new
 * array. For one thread at a time.
 */
public final class RecordEncoder {
    private final SchemaResolver.Resolved schema;
    private final InputRules rules;
    private final RecordBuffer out = new RecordBuffer();

    private RecordEncoder(SchemaResolver.Resolved schema, InputRules rules) {
        this.schema = schema;
        this.rules = rules;
    }

    /**
     * Settles the schema, with all that it refers to, and compiles it. The registry is not used afterwards, and a
     * schema that does not compile is never registered.
     *
     * @param registry null only for a {@link Registration#DRY_RUN} of a file or text
     * @param subject {@code TOPIC-value} or {@code TOPIC-key}; see {@link SchemaChoice#needsSubject}
     */
    public static RecordEncoder open(
            @Nullable SchemaRegistry registry, SchemaChoice choice, String subject, Registration registration)
            throws SchemaException {
        SchemaResolver resolver = new SchemaResolver(registry == null ? null : registry.client, registration);
        return new RecordEncoder(resolver.resolve(choice.origin, choice.type, subject, choice.rules), choice.rules);
    }

    /** Encodes one JSON value. A null array, or JSON's {@code null}, gives null: a tombstone. */
    public byte @Nullable [] encodeJson(byte @Nullable [] json, int start, int end) throws BadRecord {
        return json == null ? null : encode(json, start, end, false);
    }

    /**
     * Encodes a CSV row, given as a JSON object of its cells. The schema says what each string is converted to; a cell
     * that is already a number, a boolean or null is read as in {@link #encodeJson}.
     */
    public byte @Nullable [] encodeCells(byte @Nullable [] row, int start, int end) throws BadRecord {
        return row == null ? null : encode(row, start, end, true);
    }

    /**
     * Encodes bare text, such as a key taken from a field, as one cell: {@code 42} becomes a string or a number as the
     * schema says, and the text for a record is its JSON. A null array gives null.
     */
    public byte @Nullable [] encodeText(byte @Nullable [] text, int start, int end) throws BadRecord {
        if (text == null) {
            return null;
        }
        try {
            byte[] json = JsonInput.quote(text, start, end);
            return encode(json, 0, json.length, true);
        } catch (Mismatch e) {
            throw new BadRecord(e.describe());
        }
    }

    /** The schema's id. It is empty only in a dry run, for a schema that is not registered. */
    public OptionalInt id() {
        return schema.id() == 0 ? OptionalInt.empty() : OptionalInt.of(schema.id());
    }

    /** For a notice, such as {@code Avro schema 7 (orders-value, version 2)}. */
    @Override
    public String toString() {
        return schema.description();
    }

    private byte @Nullable [] encode(byte[] json, int start, int end, boolean cells) throws BadRecord {
        try (JsonInput in = JsonInput.open(json, start, end, cells, rules)) {
            if (in.token() == JsonToken.VALUE_NULL) {
                in.expectEnd();
                return null;
            }
            out.start(schema.id(), end - start);
            schema.writer().write(in, out);
            in.expectEnd();
            return out.toArray();
        } catch (Mismatch e) {
            throw new BadRecord(e.describe());
        } catch (IOException e) {
            throw new BadRecord(JsonInput.describe(e));
        } catch (StackOverflowError e) {
            // A schema that refers to itself without reading any input, or a pattern that recurses for each character.
            throw new BadRecord("the schema recurses too deeply on this record");
        }
    }
}
