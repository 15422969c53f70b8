package dev.waybill.cli.produce.format.csv;

import dev.waybill.cli.produce.format.BadLine;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.LineReader;
import dev.waybill.cli.produce.format.ReadContext;
import dev.waybill.cli.produce.format.RecordFields;
import dev.waybill.cli.produce.format.TextCodec;
import dev.waybill.cli.produce.input.Slice;
import dev.waybill.cli.shell.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a record of each row of one table. */
final class RowParser implements LineReader.Parser {
    private static final String QUOTES_AS_DATA = "if quotes are data, give --csv-quote none";

    private final CsvSettings settings;
    private final RecordFields fields;
    private final char separator;
    private final long headerLine;
    private final RowFraming framing;
    private final Cells splitter;
    private final TextCodec codec;
    private final Consumer<String> notices;
    private final List<@Nullable String> fieldTexts = new ArrayList<>();
    private @Nullable Columns columns;
    private int[] fieldColumns = {};
    private boolean anyRow;
    private long lineThatSwallowed;

    /** A {@code headerLine} of 0 means that the settings name the columns. */
    RowParser(
            CsvSettings settings,
            RecordFields fields,
            char separator,
            long headerLine,
            RowFraming framing,
            ReadContext context) {
        this.settings = settings;
        this.fields = fields;
        this.separator = separator;
        this.headerLine = headerLine;
        this.framing = framing;
        this.splitter = new Cells(separator, settings.quote());
        this.codec = new TextCodec(context.encoding());
        this.notices = context.notices();
        if (headerLine == 0) {
            useColumns(settings.columns());
        }
    }

    private void useColumns(List<String> names) {
        Columns named = new Columns(names, settings, notices);
        fieldColumns = fields.paths().stream().mapToInt(named::indexOf).toArray();
        framing.expectCells(named.count());
        columns = named;
    }

    @Override
    public boolean parse(Slice row, Entry entry) throws BadLine {
        if (entry.id < Math.max(headerLine, settings.firstLine()) || row.length() == 0) {
            return false;
        }
        String text = codec.decode(row);
        List<String> cells = splitter.of(text);
        if (columns == null) {
            useColumns(cells);
            return false;
        }
        if (cells.stream().allMatch(String::isBlank)
                || (headerLine == 0 && isAboveData(text, cells, columns, entry.id))) {
            return false;
        }
        if (cells.size() != columns.count()) {
            throw new BadLine("too " + (cells.size() > columns.count() ? "many" : "few") + " cells: " + cells.size()
                    + ", and " + (headerLine == 0 ? "--csv-columns" : "the header on line " + headerLine) + " has "
                    + columns.count());
        }
        if (framing.rowsWithin() > 0 && !settings.trustsQuotes() && looksLikeWholeRows(text, cells)) {
            lineThatSwallowed = entry.id;
            throw new BadLine("a quoted cell swallows what look like whole rows; " + QUOTES_AS_DATA
                    + ", and if it is one cell, --csv-quote '\"'");
        }
        fieldTexts.clear();
        for (int column : fieldColumns) {
            fieldTexts.add(columns.valueOf(cells.get(column)));
        }
        fields.apply(fieldTexts, codec, entry);
        entry.value.set(codec.encode(columns.toJson(cells)));
        return true;
    }

    /** A table that was said to have no header may still start with a {@code sep=} line, or with those very names. */
    private boolean isAboveData(String text, List<String> cells, Columns given, long line) {
        if (anyRow) {
            return false;
        }
        if (Sample.SEPARATOR_LINE.matcher(text).matches()) {
            return true;
        }
        anyRow = true;
        boolean header = given.areNamedBy(cells);
        if (header) {
            notices.accept("skipped line " + line + " as a header, since it repeats the names in --csv-columns");
        }
        return header;
    }

    /**
     * Whether the lines have a row's number of cells. Most of them is enough, since a dump that does not quote has
     * ragged rows too; but with two columns, one separator in a line of text is too weak a sign for that.
     */
    private boolean looksLikeWholeRows(String text, List<String> cells) {
        List<String> lines = text.lines().filter(line -> !line.isBlank()).toList();
        // In an address or a sentence, a space follows each separator.
        String spaced = separator + " ";
        List<String> fitting = lines.stream()
                .filter(line -> splitter.unquoted(line).size() == cells.size())
                .toList();
        boolean prose = cells.stream()
                .filter(cell -> cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0)
                .anyMatch(cell -> cell.contains(spaced));
        if (cells.size() > 1 && !prose && fitting.size() == lines.size()) {
            return true;
        }
        return cells.size() > 2
                && 2 * fitting.stream().filter(line -> !line.contains(spaced)).count() > lines.size();
    }

    @Override
    public void explain(Entry entry, long lastLine) {
        if (columns == null && entry.id == headerLine) {
            throw new UsageException("cannot read the header on line " + headerLine + ": " + entry.problem);
        }
        long opened = entry.id + framing.linesBeforeQuote();
        if (framing.endedInQuotes()) {
            entry.rows += framing.filledLinesWithin();
            entry.problem = "a quote is never closed: it opens on line " + opened
                    + (lastLine > opened ? " and carries this row on to line " + lastLine : "") + "; " + QUOTES_AS_DATA;
        } else if (lastLine > entry.id) {
            entry.rows += entry.id == lineThatSwallowed ? framing.filledLinesWithin() : framing.rowsWithin();
            entry.problem += " (a quote on line " + opened + " carries this row on to line " + lastLine + ")";
        }
    }
}
