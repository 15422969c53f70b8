package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits JSON into its top-level members or elements. Whatever is not a string stays the text it was written as. */
final class JsonLine {
    static final String UNFINISHED = "the JSON does not end on its line; --format json reads records that span lines";

    private static final int DEEPEST = 1000;
    private static final Pattern FOR_PROGRAMMERS =
            Pattern.compile("( \\([^(]*\\[Source|: enable `| \\(not recognized).*");

    // The line's own limit bounds every length, and names from data must not pile up in a shared table.
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEEPEST)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /**
     * A member of an object, or an element of an array.
     *
     * @param name empty for an element
     * @param kind the value's first token
     * @param text a string's contents, or any other value as written
     */
    record Member(String name, JsonToken kind, String text) {
        boolean isNull() {
            return kind == JsonToken.VALUE_NULL;
        }

        boolean isString() {
            return kind == JsonToken.VALUE_STRING;
        }
    }

    private JsonLine() {}

    /** The members of the one object that {@code json} is. {@code advice} is for a line that is something else. */
    static List<Member> members(String json, String advice) throws BadLine {
        if (json.stripLeading().startsWith("[")) {
            throw new BadLine("not a JSON object but an array, whose elements --format json sends");
        }
        if (!json.stripLeading().startsWith("{")) {
            throw new BadLine("not a JSON object" + advice);
        }
        return children(json);
    }

    /** The members or elements of the one object or array that {@code json} is. */
    static List<Member> children(String json) throws BadLine {
        try (JsonParser parser = JSON.createParser(json)) {
            boolean named = parser.nextToken() == JsonToken.START_OBJECT;
            List<Member> children = new ArrayList<>();
            while (!parser.nextToken().isStructEnd()) {
                String name = named ? parser.currentName() : "";
                JsonToken kind = named ? parser.nextToken() : parser.currentToken();
                children.add(new Member(name, kind, kind.isStructStart() ? span(parser, json) : parser.getText()));
            }
            if (parser.nextToken() != null) {
                throw new BadLine("more than one JSON value on the line");
            }
            return children;
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Checks that {@code json} is one value of any kind. */
    static void validate(String json) throws BadLine {
        try (JsonParser parser = JSON.createParser(json)) {
            parser.nextToken();
            parser.skipChildren();
            if (parser.nextToken() != null) {
                throw new BadLine("more than one JSON value on the line");
            }
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Whether nothing is wrong with the first value in {@code start}, for as far as that goes. */
    static boolean startsSoundly(String start) {
        try (JsonParser parser = JSON.createNonBlockingByteArrayParser()) {
            byte[] bytes = start.getBytes(UTF_8);
            ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(bytes, 0, bytes.length);
            while (parser.nextToken() != JsonToken.NOT_AVAILABLE) {
                if (parser.getParsingContext().inRoot()) {
                    break;
                }
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static BadLine explain(IOException problem) {
        if (problem instanceof StreamConstraintsException) {
            return new BadLine("JSON nested deeper than " + DEEPEST);
        }
        if (problem instanceof JsonEOFException) {
            return new BadLine(UNFINISHED);
        }
        if (problem instanceof JsonProcessingException invalid) {
            return new BadLine("not valid JSON: "
                    + FOR_PROGRAMMERS.matcher(invalid.getOriginalMessage()).replaceFirst(""));
        }
        throw new IllegalStateException("reading a string cannot fail", problem);
    }

    private static String span(JsonParser parser, String json) throws IOException {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren();
        return json.substring(start, (int) parser.currentLocation().getCharOffset());
    }
}
