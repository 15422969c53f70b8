package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.produce.input.Slice;
import dev.waybill.cli.shell.UsageException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The console producer's line, {@code [headers TAB][key TAB]value}, as its reader properties shape it. */
public final class ConsoleSyntax implements LineReader.Parser {
    /** Every reader property that has a meaning here. */
    public static final Set<String> PROPERTIES = Set.of(
            "parse.key",
            "parse.headers",
            "ignore.error",
            "null.marker",
            "key.separator",
            "headers.delimiter",
            "headers.separator",
            "headers.key.separator");

    private final boolean parseKey;
    private final boolean parseHeaders;
    private final boolean ignoreError;
    private final byte[] keySeparator;
    private final byte[] headersDelimiter;
    private final Pattern headersSeparator;
    private final String headerKeySeparator;
    private final byte @Nullable [] nullMarker;
    private final Slice headerBlock = new Slice();

    /** Refuses properties that the console producer would refuse, and those it would silently misread. */
    public ConsoleSyntax(Map<String, String> properties) {
        parseKey = flag(properties, "parse.key");
        parseHeaders = flag(properties, "parse.headers");
        ignoreError = flag(properties, "ignore.error");
        String key = separator(properties, "key.separator", "\t");
        String block = separator(properties, "headers.delimiter", "\t");
        String between = separator(properties, "headers.separator", ",");
        String within = separator(properties, "headers.key.separator", ":");
        String marker = properties.get("null.marker");
        if (block.equals(between) || block.equals(within) || between.equals(within)) {
            throw new UsageException("headers.delimiter, headers.separator and headers.key.separator must differ");
        }
        if (marker != null && List.of(key, block, between, within).contains(marker)) {
            throw new UsageException("null.marker must differ from every separator");
        }
        keySeparator = key.getBytes(UTF_8);
        headersDelimiter = block.getBytes(UTF_8);
        headersSeparator = pattern(between);
        headerKeySeparator = bytewise(within);
        nullMarker = marker == null ? null : marker.getBytes(UTF_8);
    }

    @Override
    public boolean parse(Slice line, Entry entry) throws BadLine {
        int from = line.start();
        if (parseHeaders) {
            from = cut(line, from, headersDelimiter, headerBlock, "headers");
            addHeaders(entry.headers);
        }
        if (parseKey) {
            from = cut(line, from, keySeparator, entry.key, "key");
        }
        entry.value.set(line.array(), from, line.end());
        nullIfMarked(entry.value);
        return true;
    }

    /** Points {@code part} at what stands before the separator, and returns where the rest starts. */
    private int cut(Slice line, int from, byte[] separator, Slice part, String partName) throws BadLine {
        int at = line.find(separator, from);
        if (at >= 0) {
            part.set(line.array(), from, at);
            nullIfMarked(part);
            return at + separator.length;
        }
        if (!ignoreError) {
            throw new BadLine("no " + describe(separator) + " after the " + partName
                    + (line.length() == 0 ? ": the line is empty" : ""));
        }
        part.set(null);
        return from;
    }

    private void nullIfMarked(Slice part) {
        if (part.holds(nullMarker)) {
            part.set(null);
        }
    }

    private void addHeaders(List<Entry.Field> into) throws BadLine {
        if (headerBlock.isNull()) {
            return;
        }
        String block = new String(headerBlock.array(), headerBlock.start(), headerBlock.length(), ISO_8859_1);
        for (String pair : headersSeparator.split(block, 0)) {
            into.add(header(pair));
        }
    }

    private Entry.Field header(String pair) throws BadLine {
        int at = pair.indexOf(headerKeySeparator);
        if (at < 0 && ignoreError) {
            return new Entry.Field(pair.getBytes(ISO_8859_1), null);
        }
        if (at < 0) {
            throw new BadLine("no " + describe(headerKeySeparator.getBytes(ISO_8859_1)) + " in a header");
        }
        byte[] name = pair.substring(0, at).getBytes(ISO_8859_1);
        byte[] value = pair.substring(at + headerKeySeparator.length()).getBytes(ISO_8859_1);
        if (Arrays.equals(name, nullMarker)) {
            throw new BadLine("a header's name is the null marker");
        }
        return new Entry.Field(name, Arrays.equals(value, nullMarker) ? null : value);
    }

    static String describe(byte[] separator) {
        String text = new String(separator, UTF_8);
        return switch (text) {
            case "\t" -> "tab";
            case "\\t" -> "backslash and t (for a tab, leave the separator unset)";
            case ":" -> "colon";
            default -> "\"" + text + "\"";
        };
    }

    /** One character for each byte, so that a regular expression can split bytes that are not text. */
    private static String bytewise(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private static Pattern pattern(String regex) {
        try {
            return Pattern.compile(bytewise(regex));
        } catch (PatternSyntaxException e) {
            throw new UsageException("headers.separator is not a regular expression: " + e.getDescription());
        }
    }

    private static boolean flag(Map<String, String> properties, String name) {
        String value = properties.getOrDefault(name, "false").strip();
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new UsageException(name + " is true or false, not \"" + value + "\"");
        }
        return value.equalsIgnoreCase("true");
    }

    private static String separator(Map<String, String> properties, String name, String usual) {
        String value = properties.getOrDefault(name, usual);
        if (value.isEmpty()) {
            throw new UsageException(name + " is empty");
        }
        return value;
    }
}
