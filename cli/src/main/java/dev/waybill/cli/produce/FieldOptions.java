package dev.waybill.cli.produce;

import dev.waybill.cli.produce.format.RecordFields;
import dev.waybill.cli.shell.UsageException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that take parts of a record from the fields of its value. */
final class FieldOptions {
    @Option(
            names = "--key-field",
            paramLabel = "FIELD",
            description = "The key is this column or JSON member. A nested one is written /customer/id.")
    private @Nullable String key;

    @Option(
            names = "--timestamp-field",
            paramLabel = "FIELD",
            description = "The timestamp is this field: milliseconds since 1970, or ISO 8601.")
    private @Nullable String timestamp;

    @Option(
            names = "--header-field",
            paramLabel = "[NAME=]FIELD",
            description = "A header from this field. Repeatable.")
    private List<String> headers = new ArrayList<>();

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "For times without an offset, such as UTC or Europe/Paris.")
    private @Nullable String zone;

    boolean findsKeys() {
        return key != null;
    }

    RecordFields fields(boolean hasSchema, Consumer<String> notices) {
        if (zone != null && timestamp == null && !hasSchema) {
            throw new UsageException("--time-zone has no effect without --timestamp-field or a schema");
        }
        return new RecordFields(key, timestamp, headers, zone(), notices);
    }

    @Nullable
    ZoneId zone() {
        try {
            return zone == null ? null : ZoneId.of(zone.equalsIgnoreCase("utc") ? "UTC" : zone);
        } catch (DateTimeException e) {
            throw new UsageException("--time-zone " + zone + " is not known; try UTC, +02:00 or Europe/Paris");
        }
    }
}
