package dev.waybill.schema.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cursor over one JSON value. In a row, each string is a CSV cell, which may stand for a value of any type. */
public final class JsonInput implements Closeable {
    private static final int DEEPEST = 1000;
    private static final Pattern FOR_PROGRAMMERS =
            Pattern.compile("(?s)( \\([^(]*\\[Source|: enable `| \\(not recognized).*");

    // Jackson reads bytes in place only while it keeps its table of names, which it empties when that grows large.
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEEPEST)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(4096)
                    .build())
            .build();

    /** Reads the value that the cursor is at. */
    @FunctionalInterface
    public interface Reading<T> {
        T read(JsonInput in) throws IOException, Mismatch;
    }

    private final JsonParser parser;
    private final byte[] bytes;
    private final int start;
    private final boolean row;
    private final InputRules rules;
    private final JsonInput outermost;

    // Values that are read twice may hold others that are, so without a bound the work could double at each level.
    private long bytesToReread;

    private JsonInput(byte[] bytes, int start, int end, boolean row, InputRules rules, @Nullable JsonInput outer)
            throws IOException {
        this.parser = JSON.createParser(bytes, start, end - start);
        this.bytes = bytes;
        this.start = start;
        this.row = row;
        this.rules = rules;
        this.outermost = outer == null ? this : outer.outermost;
        this.bytesToReread = (1 << 20) + 64L * (end - start);
    }

    /** A cursor at the first token. */
    public static JsonInput open(byte[] bytes, int start, int end, boolean row, InputRules rules)
            throws IOException, Mismatch {
        for (int i = start; i < end; i++) {
            if (bytes[i] < 0) {
                // Jackson lets overlong forms through.
                decode(bytes, i, end);
                break;
            }
        }
        JsonInput in = new JsonInput(bytes, start, end, row, rules, null);
        if (in.parser.nextToken() == null) {
            throw Mismatch.ofRecord("not valid JSON: it is empty");
        }
        return in;
    }

    /** Text as a JSON string. */
    public static byte[] quote(byte[] text, int start, int end) throws Mismatch {
        StringBuilder json = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(decode(text, start, end), json);
        return json.append('"').toString().getBytes(UTF_8);
    }

    /** What the parser refused, as one printable line. */
    public static String describe(IOException failure) {
        String message = String.valueOf(
                failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.getMessage());
        if (failure instanceof StreamConstraintsException) {
            return message.contains("depth") ? "JSON nested deeper than " + DEEPEST : "a JSON name is over 4096 bytes";
        }
        return Mismatch.printable(
                "not valid JSON: " + FOR_PROGRAMMERS.matcher(message).replaceFirst(""));
    }

    private static CharBuffer decode(byte[] bytes, int start, int end) throws Mismatch {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, start, end - start));
        } catch (CharacterCodingException e) {
            throw Mismatch.ofRecord("not UTF-8; --encoding names another encoding");
        }
    }

    public InputRules rules() {
        return rules;
    }

    public JsonToken token() {
        return parser.currentToken();
    }

    public JsonToken next() throws IOException {
        return parser.nextToken();
    }

    public void expectEnd() throws IOException, Mismatch {
        if (parser.nextToken() != null) {
            throw Mismatch.ofRecord("more than one JSON value");
        }
    }

    public boolean isRow() {
        return row;
    }

    public boolean isString() {
        return token() == JsonToken.VALUE_STRING;
    }

    public boolean isCell() {
        return row && isString();
    }

    public boolean isEmptyCell() throws IOException {
        return isCell() && parser.getTextLength() == 0;
    }

    /** Whether this is a cell of a row that has nothing in it, or only spaces. */
    public boolean isBlankCell() throws IOException {
        return isCell()
                && !parser.getParsingContext().inRoot()
                && parser.getText().isBlank();
    }

    /** The name of the member that the cursor is at. */
    public String name() throws IOException {
        return parser.currentName();
    }

    /** A scalar as it was written; a cell without the spaces around it. */
    public String scalar() throws IOException {
        return row ? parser.getText().strip() : parser.getText();
    }

    /** The contents of a string, unchanged. */
    public String string(String expected) throws IOException, Mismatch {
        if (!isString()) {
            throw mismatch(expected);
        }
        return wellFormed(parser.getText());
    }

    /** Refuses half a surrogate pair, which JSON can spell and UTF-8 cannot. */
    public static String wellFormed(String text) throws Mismatch {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (!UTF_8.newEncoder().canEncode(text)) {
                    throw Mismatch.wrongValue("Unicode text", "half a surrogate pair in " + Mismatch.quote(text));
                }
                break;
            }
        }
        return text;
    }

    /** JSON's true or false; in a cell also t, f, yes, no, 1 and 0, in any letter case. */
    public boolean bool() throws IOException, Mismatch {
        if (token().isBoolean()) {
            return token() == JsonToken.VALUE_TRUE;
        }
        return switch (isCell() ? scalar().toLowerCase(Locale.ROOT) : "") {
            case "true", "t", "yes", "1" -> true;
            case "false", "f", "no", "0" -> false;
            default -> throw mismatch("true or false");
        };
    }

    /** Whether this is a JSON integer so short that it must fit a long. */
    boolean isShortInteger() throws IOException {
        return token() == JsonToken.VALUE_NUMBER_INT && parser.getTextLength() <= 18;
    }

    long shortInteger() throws IOException {
        return parser.getLongValue();
    }

    /** Says what was found here instead. */
    public Mismatch mismatch(String expected) throws IOException {
        String found = switch (token()) {
            case START_OBJECT, FIELD_NAME, END_OBJECT -> "an object";
            case START_ARRAY -> "an array";
            case VALUE_STRING -> isEmptyCell() ? "an empty cell" : Mismatch.quote(parser.getText());
            default -> Mismatch.shorten(parser.getText());
        };
        return Mismatch.wrongValue(expected, found);
    }

    /** Reads the JSON that this cell holds. */
    public <T> T readCell(String expected, Reading<T> reading) throws IOException, Mismatch {
        byte[] json = string(expected).getBytes(UTF_8);
        try (JsonInput cell = new JsonInput(json, 0, json.length, false, rules, this)) {
            if (cell.next() != null) {
                T value = reading.read(cell);
                if (cell.next() == null) {
                    return value;
                }
            }
        } catch (JsonProcessingException e) {
            throw mismatch(expected + " as JSON");
        }
        throw mismatch(expected + " as JSON");
    }

    /** Where the current token starts. */
    public int tokenStart() {
        return start + (int) parser.currentTokenLocation().getByteOffset();
    }

    /** Passes over the value that starts here. */
    public void skipValue() throws IOException {
        parser.skipChildren();
        parser.finishToken();
    }

    /** From a member's name or an object's end, moves to that end, and returns where it is. */
    public int skipMembers() throws IOException {
        while (token() != JsonToken.END_OBJECT) {
            next();
            skipValue();
            next();
        }
        return tokenEnd();
    }

    /** Where the current token ends, once it has been read. */
    public int tokenEnd() {
        return start + (int) parser.currentLocation().getByteOffset();
    }

    /** A second cursor, at the first token of a value that this one has passed. */
    public JsonInput reread(int from, int to) throws IOException, Mismatch {
        outermost.bytesToReread -= to - from + 64L;
        if (outermost.bytesToReread < 0) {
            throw Mismatch.ofRecord("too many nested values whose type must be found by trying");
        }
        JsonInput again = new JsonInput(bytes, from, to, row, rules, this);
        again.next();
        return again;
    }

    /** Appends a part of the input as it was written. */
    public void copy(int from, int to, RecordBuffer out) throws Mismatch {
        // The parser finds the end of a lone number by reading the space after it.
        out.append(bytes, from, Character.isWhitespace(bytes[to - 1]) ? to - 1 : to);
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
