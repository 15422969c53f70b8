package dev.waybill.internal.spool.format;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A segment file's name. What a reader cannot do without is kept here and not in the file, where damage could take it.
 *
 * @param number rises with each new file
 * @param salt a random number that enters every frame's checksum
 */
public record SegmentName(long number, int salt) {
    private static final Pattern PATTERN = Pattern.compile("([0-9]{12})-([0-9a-f]{8})\\.segment");

    /** Null if this is not a segment's name. */
    public static @Nullable SegmentName parse(String name) {
        Matcher matcher = PATTERN.matcher(name);
        return matcher.matches()
                ? new SegmentName(Long.parseLong(matcher.group(1)), Integer.parseUnsignedInt(matcher.group(2), 16))
                : null;
    }

    @Override
    public String toString() {
        String digits = Long.toString(number);
        return "0".repeat(12 - digits.length()) + digits + "-" + HexFormat.of().toHexDigits(salt) + ".segment";
    }
}
