package dev.waybill.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.produce.format.csv.CellType;
import dev.waybill.cli.produce.format.csv.CsvSettings;
import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.shell.UsageException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that describe a table. */
final class CsvOptions {
    @Option(names = "--csv-separator", paramLabel = "CHAR", description = "Default: told from the header row.")
    private @Nullable String separator;

    @Option(names = "--csv-quote", paramLabel = "CHAR", description = "Default: \" for csv, and 'none' for tsv.")
    private @Nullable String quote;

    @Option(names = "--csv-header-line", paramLabel = "N", description = "Default: the first row that is no title.")
    private @Nullable Long headerLine;

    @Option(names = "--csv-skip", paramLabel = "N", description = "Drop N lines. The table starts after them.")
    private @Nullable Long skip;

    @Option(names = "--csv-columns", paramLabel = "A,B,C", description = "The names, for a table without a header.")
    private @Nullable String columns;

    @Option(
            names = "--csv-types",
            paramLabel = "NAME:TYPE,...",
            description = "Send these columns as int, long, decimal, double or boolean.")
    private @Nullable String types;

    @Option(
            names = "--csv-null",
            paramLabel = "TEXT",
            description = "The cell that stands for null, such as NULL or ''.")
    private @Nullable String nullText;

    /** The name of one of these flags that was given, if any was. */
    @Nullable
    String anyGiven() {
        List<String> flags = List.of("separator", "quote", "header-line", "skip", "columns", "types", "null");
        List<@Nullable Object> values = Arrays.asList(separator, quote, headerLine, skip, columns, types, nullText);
        for (int i = 0; i < flags.size(); i++) {
            if (values.get(i) != null) {
                return "--csv-" + flags.get(i);
            }
        }
        return null;
    }

    boolean marksNulls() {
        return nullText != null;
    }

    CsvSettings settings(boolean tsv, Encoding encoding) {
        if (headerLine != null && headerLine < 1) {
            throw new UsageException("--csv-header-line counts from 1");
        }
        if (skip != null && (skip < 0 || skip == Long.MAX_VALUE)) {
            throw new UsageException("--csv-skip is a number of lines, 0 or more");
        }
        if (headerLine != null && (skip != null || columns != null)) {
            throw new UsageException("--csv-header-line cannot be combined with --csv-skip or --csv-columns");
        }
        Character quoteChar = quote(tsv);
        Character separatorChar = separator(tsv, quoteChar, encoding);
        return new CsvSettings(
                separatorChar,
                quoteChar,
                quote != null,
                headerLine == null ? 0 : headerLine,
                skip,
                columnNames(),
                types(),
                nullText);
    }

    private @Nullable Character quote(boolean tsv) {
        if (quote == null) {
            return tsv ? null : Character.valueOf('"');
        }
        if (quote.equalsIgnoreCase("none")) {
            return null;
        }
        if (quote.length() != 1 || quote.charAt(0) <= ' ' || quote.charAt(0) > '~' || ",;|".contains(quote)) {
            throw new UsageException("--csv-quote is 'none' or one ASCII character, such as '\"'");
        }
        return quote.charAt(0);
    }

    private @Nullable Character separator(boolean tsv, @Nullable Character quoteChar, Encoding encoding) {
        if (separator == null) {
            return tsv ? Character.valueOf('\t') : null;
        }
        String text = separator.equalsIgnoreCase("tab")
                ? "\t"
                : new String(Escapes.toBytes("--csv-separator", separator), UTF_8);
        char c = text.charAt(0);
        if (text.length() != 1 || "\r\n\ufffd".indexOf(c) >= 0 || (quoteChar != null && c == quoteChar)) {
            throw new UsageException("--csv-separator is one character, such as ';' or '\\t', and not the quote");
        }
        if (tsv && c != '\t') {
            throw new UsageException(
                    "--format tsv means tabs; for another separator give --format csv --csv-quote none");
        }
        if (c >= 0x80 && encoding.isBytes()) {
            throw new UsageException("with --encoding bytes, --csv-separator must be an ASCII character");
        }
        return c;
    }

    private List<String> columnNames() {
        if (columns == null) {
            return List.of();
        }
        if (columns.replace(",", "").isBlank()) {
            throw new UsageException("--csv-columns takes names with commas between, such as id,name,price");
        }
        return Stream.of(columns.split(",", -1)).map(String::strip).toList();
    }

    private Map<String, CellType> types() {
        Map<String, CellType> byName = new LinkedHashMap<>();
        for (String pair : types == null ? new String[0] : types.split(",", -1)) {
            int colon = pair.lastIndexOf(':');
            String typeName = pair.substring(colon + 1).strip();
            CellType type = Stream.of(CellType.values())
                    .filter(known -> colon > 0 && known.name().equalsIgnoreCase(typeName))
                    .findAny()
                    .orElseThrow(() ->
                            new UsageException("--csv-types takes NAME:TYPE with commas between, where TYPE is one of "
                                    + List.of(CellType.values()) + "; \"" + pair + "\" is not that"));
            if (byName.put(pair.substring(0, colon).strip(), type) != null) {
                throw new UsageException("--csv-types names " + pair.substring(0, colon) + " twice");
            }
        }
        return byName;
    }
}
