package dev.waybill.schema.internal.json;

import java.util.Collection;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A value does not fit. Its path is gathered as the exception passes up, so that good records pay nothing for it. */
public final class Mismatch extends Exception {
    private static final long serialVersionUID = 1L;
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_@$][\\p{L}\\p{N}_-]{0,59}");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");
    private static final int LONGEST_TEXT = 60;
    private static final int LONGEST_PATH = 300;
    private static final int MOST_NAMES = 12;

    private final String kind;
    private final String detail;
    private final boolean limit;
    private String path = "";

    private Mismatch(String kind, String detail, boolean limit) {
        super(kind, null, false, false);
        this.kind = kind;
        this.detail = detail;
        this.limit = limit;
    }

    public static Mismatch wrongValue(String expected, String found) {
        return wrongValue("expected " + expected + ", found " + found);
    }

    public static Mismatch wrongValue(String detail) {
        return new Mismatch("wrong value for the schema", detail, false);
    }

    public static Mismatch unknownField(String name, Collection<String> known) {
        String near = known.stream()
                .filter(other -> loosely(other).equals(loosely(name)))
                .findFirst()
                .orElse(null);
        String expected = near != null ? quote(near) : known.isEmpty() ? "no such field" : oneOf(known);
        return new Mismatch("field not in the schema", "expected " + expected + ", found " + quote(name), false)
                .in(name);
    }

    public static Mismatch missingField(String name, String expected) {
        return new Mismatch("missing field", "expected " + expected + ", found nothing", false).in(name);
    }

    public static Mismatch repeatedField(String name) {
        return new Mismatch("field given twice", "expected one value, found a second", false).in(name);
    }

    /** The record as a whole is refused, so no other branch of a union is tried. */
    public static Mismatch ofRecord(String problem) {
        return new Mismatch(problem, "", true);
    }

    public boolean isOfRecord() {
        return limit;
    }

    /** Notes that the value was inside this member. */
    public Mismatch in(String name) {
        return prefix(PLAIN_NAME.matcher(name).matches() ? "." + name : "[" + quote(name) + "]");
    }

    /** Notes that the value was inside this element. */
    public Mismatch at(int index) {
        return prefix("[" + index + "]");
    }

    /** One printable line. */
    public String describe() {
        if (limit) {
            return kind;
        }
        String place = path.length() > LONGEST_PATH ? "..." + path : path.substring(path.startsWith(".") ? 1 : 0);
        return printable(kind + ": " + (place.isEmpty() ? "" : place + ": ") + detail);
    }

    /** The start of a user's text, in quotes. */
    public static String quote(String text) {
        return '"' + shorten(text).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    public static String shorten(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    }

    public static String oneOf(Collection<String> names) {
        String first = names.stream().limit(MOST_NAMES).map(Mismatch::shorten).collect(Collectors.joining(", "));
        return "one of " + first + (names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : "");
    }

    /** A name without its letter case, spaces, hyphens and underscores. */
    static String loosely(String name) {
        return name.strip().replace(" ", "").replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
    }

    static String printable(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found ->
                        "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
    }

    private Mismatch prefix(String step) {
        if (path.length() <= LONGEST_PATH) {
            path = step + path;
        }
        return this;
    }
}
