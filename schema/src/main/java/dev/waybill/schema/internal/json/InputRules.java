package dev.waybill.schema.internal.json;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How input is read where the schema alone does not say.
 *
 * @param message the Protobuf message, or null for the first
 * @param zone the zone of timestamps without an offset, or null to refuse them
 * @param emptyCellIsText whether an empty cell is an empty string even where null is allowed
 * @param decimalsAreBytes whether a JSON string for an Avro decimal always holds its bytes
 */
public record InputRules(
        @Nullable String message, @Nullable ZoneId zone, boolean emptyCellIsText, boolean decimalsAreBytes) {
    public static final InputRules USUAL = new InputRules(null, null, false, false);
}
