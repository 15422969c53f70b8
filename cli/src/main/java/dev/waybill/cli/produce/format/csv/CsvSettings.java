package dev.waybill.cli.produce.format.csv;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the flags say about a table.
 *
 * @param separator null if it is to be told from the file
 * @param quote null if quotes are data
 * @param trustsQuotes whether a quoted cell is one cell even if it looks like several rows
 * @param headerLine the header's line, or 0 if that is not given
 * @param skip how many lines stand above the table, or null if that is not given
 * @param columns the names of the columns of a table without a header; otherwise empty
 * @param types by the names of columns, as the user wrote them
 * @param nullText the cell that stands for null
 */
public record CsvSettings(
        @Nullable Character separator,
        @Nullable Character quote,
        boolean trustsQuotes,
        long headerLine,
        @Nullable Long skip,
        List<String> columns,
        Map<String, CellType> types,
        @Nullable String nullText) {

    /** The separators that are possible. Commas come last because the other kinds of file may have them in numbers. */
    String separators() {
        return separator == null ? "\t;|," : separator.toString();
    }

    /** The first line that may belong to the table. */
    long firstLine() {
        return Math.max(headerLine, skippedLines() + 1);
    }

    long skippedLines() {
        return skip == null ? 0 : skip;
    }

    /** Whether quotes are data only because the format is {@code tsv}. */
    boolean isPlainTsv() {
        return quote == null && !trustsQuotes;
    }

    /** Whether it is left to us to tell titles, header and data apart. */
    boolean guessesHeader() {
        return headerLine == 0 && skip == null && columns.isEmpty();
    }
}
