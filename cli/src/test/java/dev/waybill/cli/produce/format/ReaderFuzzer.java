package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.cli.produce.format.csv.CellType;
import dev.waybill.cli.produce.format.csv.CsvFormat;
import dev.waybill.cli.produce.format.csv.CsvSettings;
import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Slice;
import dev.waybill.cli.produce.report.Envelopes;
import dev.waybill.cli.shell.UsageException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A Jazzer target for the readers. Any input is refused with a message or read to its end, with the same result however
 * its bytes arrive. No row goes uncounted, and what is sent as JSON is what Jackson reads in the input.
 */
public final class ReaderFuzzer {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int LARGEST_RECORD = 1 << 16;
    private static final RecordFields NO_FIELDS = new RecordFields(null, null, List.of(), null, notice -> {});
    private static final Format ELEMENTS = new JsonFormat(NO_FIELDS);
    private static final Format HEADERLESS_TSV = table('\t', null, List.of("a", "b"), Map.of(), NO_FIELDS);
    private static final Format GUESSED_CSV = table(null, '"', List.of(), Map.of(), NO_FIELDS);

    /** What a reader made of a line: a record, with its value, or a problem. */
    private record Result(long line, long rows, String text, String value) {}

    private ReaderFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        for (Format format : formats()) {
            List<Result> whole = read(format, input, Integer.MAX_VALUE);
            List<Result> trickled = read(format, input, 1 + input.length % 7);
            if (whole == null) {
                continue;
            }
            assertThat(trickled).isEqualTo(whole);
            assertThat(whole).extracting(Result::line).isSorted();
            if (format instanceof CsvFormat || format instanceof JsonFormat) {
                whole.stream()
                        .filter(result -> result.value != null)
                        .forEach(result ->
                                assertThat(tokens(result.value, false)).isNotNull());
            }
            if (isAscii(input) && format.equals(HEADERLESS_TSV)) {
                assertEveryRowIsCounted(input, whole);
            } else if (isAscii(input) && format.equals(ELEMENTS)) {
                assertSameElementsAsJackson(input, whole);
            }
        }
    }

    private static List<Format> formats() {
        var fields = new RecordFields("/a/0", "t", List.of("h=b"), ZoneId.of("Europe/Paris"), notice -> {});
        var columns = new RecordFields("a", "t", List.of(), ZoneId.of("Europe/Paris"), notice -> {});
        var types = Map.of("a", CellType.LONG, "b", CellType.DECIMAL);
        var console = Map.of("parse.key", "true", "parse.headers", "true", "null.marker", "N");
        return List.of(
                ELEMENTS,
                HEADERLESS_TSV,
                GUESSED_CSV,
                table(null, '"', List.of("a", "b", "t"), types, columns),
                new JsonFormat(fields),
                new EnvelopeFormat(null, NO_FIELDS, true),
                LinesFormat.ofJson(null, fields),
                LinesFormat.likeKcat("::".getBytes(UTF_8), ":".getBytes(UTF_8), false),
                LinesFormat.likeConsoleProducer(null, new ConsoleSyntax(console)));
    }

    private static Format table(
            Character separator,
            Character quote,
            List<String> names,
            Map<String, CellType> types,
            RecordFields fields) {
        return new CsvFormat(new CsvSettings(separator, quote, false, 0, null, names, types, "N"), fields);
    }

    /** Null if the input is refused as a whole. */
    private static List<Result> read(Format format, byte[] input, int piece) throws IOException {
        InputStream in = new ByteArrayInputStream(input) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, piece));
            }

            @Override
            public synchronized int available() {
                return 1;
            }
        };
        var context = new ReadContext(Encoding.named("UTF-8"), LARGEST_RECORD, false, null, false, notice -> {});
        List<Result> results = new ArrayList<>();
        try (Format.Reader reader = format.open(in, context)) {
            for (Entry entry = new Entry(); reader.next(entry); ) {
                results.add(
                        entry.problem == null
                                ? new Result(entry.id, entry.rows, Envelopes.toJson(entry), text(entry.value))
                                : new Result(entry.id, entry.rows, entry.problem, null));
            }
        } catch (UsageException e) {
            return null;
        } catch (IOException e) {
            assertThat(e).hasMessageContaining("truncated");
            results.add(new Result(Long.MAX_VALUE, 0, "truncated", null));
        }
        return results;
    }

    /** Only a first row that repeats the names, and {@code sep=} lines above it, are not data. */
    private static void assertEveryRowIsCounted(byte[] input, List<Result> results) {
        List<String> rows = new String(input, ISO_8859_1)
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
        if (!rows.isEmpty() && !rows.get(0).matches("(?is)\"?sep=.*|\\W*a\\W*b\\W*")) {
            assertThat(results).hasSameSizeAs(rows);
        }
    }

    private static void assertSameElementsAsJackson(byte[] input, List<Result> results) {
        List<String> expected = tokens(new String(input, UTF_8), true);
        if (expected != null) {
            assertThat(results).allMatch(result -> result.value != null);
            assertThat(results.stream().flatMap(result -> tokens(result.value, false).stream()))
                    .isEqualTo(expected);
        }
    }

    /** The tokens of one JSON value, or of the elements of one array. Null if the text is anything else. */
    private static List<String> tokens(String json, boolean ofElements) {
        try (JsonParser parser = JSON.createParser(json)) {
            List<String> tokens = new ArrayList<>();
            do {
                JsonToken token = parser.nextToken();
                if (token == null || (ofElements && tokens.isEmpty() && token != JsonToken.START_ARRAY)) {
                    return null;
                }
                tokens.add(token + " " + parser.getText());
            } while (!parser.getParsingContext().inRoot());
            return parser.nextToken() != null ? null : ofElements ? tokens.subList(1, tokens.size() - 1) : tokens;
        } catch (IOException e) {
            return null;
        }
    }

    private static String text(Slice bytes) {
        return bytes.isNull() ? null : new String(bytes.copy(), UTF_8);
    }

    private static boolean isAscii(byte[] input) {
        return IntStream.range(0, input.length).allMatch(i -> input[i] >= 0);
    }
}
