package dev.waybill.cli.schema;

import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the flags and properties ask of the schema module, in types that are not that module's.
 *
 * @param registry the registry's properties
 * @param topic null if each record names its own
 * @param register whether a schema that the registry lacks may be registered
 * @param rows whether each value is a row of cells, which the schema converts
 * @param marksNulls whether null cells are marked as such, so that an empty one is text
 * @param zone of times that have no offset
 */
public record SchemaRequest(
        Map<String, String> registry,
        @Nullable Part key,
        @Nullable Part value,
        @Nullable String topic,
        boolean register,
        boolean dryRun,
        boolean rows,
        boolean marksNulls,
        @Nullable ZoneId zone) {

    /** How a schema is named. */
    public enum Form {
        /** As {@code --value-schema} takes it. */
        CHOICE,
        /** By its own text. */
        TEXT,
        /** By a file's path. */
        FILE
    }

    /**
     * The schema of the key or of the value.
     *
     * @param format AVRO, PROTOBUF or JSON, if a serializer's name demands one
     * @param message the Protobuf message, if it is not the first
     * @param likeConfluent whether the input is what Confluent's console producers read
     */
    public record Part(
            Form form,
            String schema,
            @Nullable String format,
            @Nullable String message,
            boolean likeConfluent) {}
}
