package dev.waybill.cli.produce.format.csv;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@code --csv-types} can make of a cell. Numbers keep their digits. */
public enum CellType {
    STRING,
    INT,
    LONG,
    DECIMAL,
    DOUBLE,
    BOOLEAN;

    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d++");
    private static final Pattern NUMBER =
            Pattern.compile("(?:\\+|(-))?(?=\\.?\\d)0*+(\\d*+)(?:\\.(\\d*+))?([eE][+-]?\\d{1,9})?");

    /** The JSON for a cell of any type but {@link #STRING}, or null if the cell does not fit. */
    @Nullable
    String toJson(String cell) {
        String text = cell.strip();
        return switch (this) {
            case INT -> whole(text, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case LONG -> whole(text, Long.MIN_VALUE, Long.MAX_VALUE);
            case DECIMAL -> number(text);
            case DOUBLE -> {
                String number = number(text);
                yield number == null || Double.isInfinite(Double.parseDouble(number)) ? null : number;
            }
            case BOOLEAN ->
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "true", "t", "yes", "y", "1" -> "true";
                    case "false", "f", "no", "n", "0" -> "false";
                    default -> null;
                };
            case STRING -> throw new IllegalStateException("a string needs no conversion");
        };
    }

    private static @Nullable String whole(String text, long least, long most) {
        try {
            if (WHOLE.matcher(text).matches()) {
                long number = Long.parseLong(text);
                return number >= least && number <= most ? Long.toString(number) : null;
            }
        } catch (NumberFormatException e) {
            // It has too many digits.
        }
        return null;
    }

    /** JSON has no plus sign or leading zeroes, and wants a digit on each side of the point. */
    private static @Nullable String number(String text) {
        Matcher parts = NUMBER.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String fraction = Objects.requireNonNullElse(parts.group(3), "");
        return Objects.requireNonNullElse(parts.group(1), "")
                + (parts.group(2).isEmpty() ? "0" : parts.group(2))
                + (fraction.isEmpty() ? "" : "." + fraction)
                + Objects.requireNonNullElse(parts.group(4), "");
    }

    /** What a cell of this type looks like, in words that follow "is not". */
    String expectation() {
        return switch (this) {
            case INT -> "a whole number of 32 bits";
            case LONG -> "a whole number of 64 bits";
            case DECIMAL, DOUBLE -> "a number such as 1234.50, with a decimal point and no thousands separator";
            case BOOLEAN -> "true or false";
            case STRING -> "a string";
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
