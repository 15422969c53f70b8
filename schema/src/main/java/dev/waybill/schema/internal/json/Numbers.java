package dev.waybill.schema.internal.json;

import com.fasterxml.jackson.core.io.NumberInput;
import java.io.IOException;
import java.math.BigDecimal;

/** Reads numbers, or strings that spell them, and refuses any that would lose a digit. */
public final class Numbers {
    // Arithmetic on 1e999999999 would take minutes and gigabytes. This bounds the length and the exponent.
    private static final int MOST_DIGITS = 1000;
    private static final String LIMIT = "a number of at most 1000 characters, with an exponent within 1000 of zero";

    private Numbers() {}

    /** Whether this is a JSON number, or a cell, which may spell one. */
    public static boolean mayBeAt(JsonInput in) {
        return in.token().isNumeric() || in.isCell();
    }

    /** Whether the text is ASCII digits with an optional sign, point and exponent. */
    public static boolean isNumber(String text) {
        int start = afterSign(text, 0);
        int end = afterDigits(text, start);
        int digits = end - start;
        if (end < text.length() && text.charAt(end) == '.') {
            start = end + 1;
            end = afterDigits(text, start);
            digits += end - start;
        }
        if (digits > 0 && end < text.length() && (text.charAt(end) == 'e' || text.charAt(end) == 'E')) {
            start = afterSign(text, end + 1);
            end = afterDigits(text, start);
            digits = end - start;
        }
        return digits > 0 && end == text.length();
    }

    /** The exact value of a number or a string. */
    public static BigDecimal decimal(JsonInput in, String expected) throws IOException, Mismatch {
        String text = in.scalar();
        if (!in.token().isNumeric() && !(in.isString() && isNumber(text))) {
            throw in.mismatch(expected);
        }
        try {
            BigDecimal value = text.length() > MOST_DIGITS ? null : new BigDecimal(text);
            if (value == null || Math.abs((long) value.precision() - value.scale() - 1) > MOST_DIGITS) {
                throw in.mismatch(LIMIT);
            }
            return value;
        } catch (NumberFormatException e) {
            throw in.mismatch(LIMIT);
        }
    }

    /** A whole number in a range. 1.0 and 1e3 are whole. */
    public static long whole(JsonInput in, long least, long most, String expected) throws IOException, Mismatch {
        try {
            long value = in.isShortInteger()
                    ? in.shortInteger()
                    : decimal(in, expected).longValueExact();
            if (value >= least && value <= most) {
                return value;
            }
        } catch (ArithmeticException e) {
            throw outOfRange(in, least, most, expected);
        }
        throw outOfRange(in, least, most, expected);
    }

    /** A whole number below 2<sup>64</sup>, as the bits of a long. */
    public static long unsigned(JsonInput in, String expected) throws IOException, Mismatch {
        BigDecimal value = decimal(in, expected).stripTrailingZeros();
        if (value.signum() < 0 || value.scale() > 0 || value.toBigInteger().bitLength() > Long.SIZE) {
            throw in.mismatch(expected + " (a whole number from 0 to " + Long.toUnsignedString(-1) + ")");
        }
        return value.longValue();
    }

    /** Whether this is one of the strings that Avro and Protobuf use for what JSON has no number for. */
    public static boolean isNotFinite(JsonInput in) throws IOException {
        return in.isString()
                && switch (in.scalar()) {
                    case "NaN", "Infinity", "-Infinity" -> true;
                    default -> false;
                };
    }

    /** The nearest double, if it is right to the last digit that was written. */
    public static double toDouble(JsonInput in) throws IOException, Mismatch {
        String text = floatingText(in, "a double");
        double value = NumberInput.parseDouble(text, true);
        if (!isPlainAndShort(text, 15) && !isNotFinite(in) && !keepsDigits(in, value, false)) {
            throw in.mismatch("a number that a double can hold (this would become " + value + ")");
        }
        return value;
    }

    /** The nearest float, if it is right to the last digit that was written. */
    public static float toFloat(JsonInput in) throws IOException, Mismatch {
        String text = floatingText(in, "a float");
        float value = NumberInput.parseFloat(text, true);
        if (!isPlainAndShort(text, 6) && !isNotFinite(in) && !keepsDigits(in, value, true)) {
            throw in.mismatch("a number that a float can hold (this would become " + value + ")");
        }
        return value;
    }

    private static String floatingText(JsonInput in, String expected) throws IOException, Mismatch {
        String text = in.scalar();
        if (!in.token().isNumeric() && !(in.isString() && (isNumber(text) || isNotFinite(in)))) {
            throw in.mismatch(expected);
        }
        if (text.length() > MOST_DIGITS) {
            throw in.mismatch(LIMIT);
        }
        return text;
    }

    private static boolean isPlainAndShort(String text, int safeDigits) {
        return text.length() <= safeDigits && text.indexOf('e') < 0 && text.indexOf('E') < 0;
    }

    private static boolean keepsDigits(JsonInput in, double value, boolean single) throws IOException, Mismatch {
        BigDecimal written = decimal(in, "a number").stripTrailingZeros();
        if (Double.isInfinite(value) || value == 0) {
            return written.signum() == 0;
        }
        if (new BigDecimal(value).subtract(written).abs().compareTo(written.ulp()) < 0) {
            return true;
        }
        // Before version 19 Java prints some values with a needless last digit, which need not be the nearest.
        String printed = single ? Float.toString((float) value) : Double.toString(value);
        return new BigDecimal(printed).compareTo(written) == 0;
    }

    private static Mismatch outOfRange(JsonInput in, long least, long most, String expected) throws IOException {
        return in.mismatch(expected + " (a whole number from " + least + " to " + most + ")");
    }

    private static int afterSign(String text, int at) {
        return at < text.length() && (text.charAt(at) == '-' || text.charAt(at) == '+') ? at + 1 : at;
    }

    static int afterDigits(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }
}
