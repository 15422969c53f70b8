package dev.waybill.cli.produce.format.csv;

import dev.waybill.cli.shell.UsageException;
import java.util.List;
import java.util.function.Predicate;

/**
 * Which row is the header and what separates its cells, told from a file's first rows. A row is taken for a title
 * only on positive signs. When in doubt it is the header, since a wrong header makes loud bad lines, where a wrong
 * title would quietly turn data into column names.
 */
record Layout(SampleRow header, char separator, List<SampleRow> titles) {
    /** Tab and semicolon come first because a file that uses them may have commas in its numbers. */
    static final String USUAL_SEPARATORS = "\t;,";

    /** Finds the header among {@code rows}, none of which is empty; {@code headerLine} names it if above 0. */
    static Layout of(List<SampleRow> rows, String separators, long headerLine) {
        int header = headerLine > 0 ? indexOfLine(rows, headerLine) : firstThatIsNoTitle(rows);
        if (headerLine <= 0 && header > 0 && rows.get(header).isNumbers()) {
            // Such as a single column of prices with decimal commas, whose real header would pass for a title.
            throw new UsageException("line " + rows.get(header).line + " looks like the header, but holds only numbers;"
                    + " name the header with --csv-header-line, and for decimal commas add --csv-separator ';'");
        }
        List<SampleRow> body = rows.subList(header + 1, rows.size());
        return new Layout(rows.get(header), separator(rows.get(header), body, separators), rows.subList(0, header));
    }

    private static int indexOfLine(List<SampleRow> rows, long line) {
        for (int i = 0; i < rows.size(); i++) {
            if (rows.get(i).line == line) {
                return i;
            }
        }
        throw new UsageException("--csv-header-line " + line + " is empty, or is not among the first rows");
    }

    private static int firstThatIsNoTitle(List<SampleRow> rows) {
        for (int i = 0; i < rows.size(); i++) {
            SampleRow row = rows.get(i);
            List<SampleRow> below = rows.subList(i + 1, rows.size());
            if (!isTitle(row, below)) {
                // In a file of one column every row looks like a title, until one happens to hold a comma.
                boolean headsTable = below.isEmpty() ? !row.isProse() : fits(row, below);
                return row.width() > 1 && (headsTable || rows.get(0).width() > 1) ? i : 0;
            }
        }
        return 0;
    }

    private static boolean isTitle(SampleRow row, List<SampleRow> below) {
        if (below.isEmpty()) {
            return false;
        }
        List<String> cells = row.cells();
        boolean unnamedIndexColumn = row.width() == 2 && cells.get(0).isEmpty();
        if (row.filled() == 1) {
            return !unnamedIndexColumn;
        }
        boolean labelled = cells.get(0).endsWith(":") || row.text.startsWith("#");
        if (cells.get(row.width() - 1).isBlank() && half(below, other -> other.filled() > row.filled())) {
            return labelled || row.isProse() || row.followedByEmptyRow || 2 * row.filled() <= row.width();
        }
        if (fits(row, below)) {
            return row.isProse() && row.followedByEmptyRow && !below.get(0).isProse();
        }
        return labelled || row.isProse() || row.followedByEmptyRow;
    }

    private static boolean fits(SampleRow row, List<SampleRow> below) {
        return half(below, row::hasShapeOf)
                || (below.get(0).width(row.separator) == row.width()
                        && half(below, other -> other.width(row.separator) == row.width()));
    }

    private static boolean half(List<SampleRow> rows, Predicate<SampleRow> test) {
        return 2 * rows.stream().filter(test).count() >= rows.size();
    }

    private static char separator(SampleRow header, List<SampleRow> body, String separators) {
        List<Character> splitting = separators
                .chars()
                .mapToObj(c -> (char) c)
                .filter(c -> header.width(c) > 1)
                .toList();
        if (splitting.size() < 2) {
            return splitting.isEmpty() ? separators.charAt(separators.length() - 1) : splitting.get(0);
        }
        List<Character> agreed = splitting.stream()
                .filter(c -> half(body, row -> row.width(c) == header.width(c)))
                .toList();
        if (agreed.size() != 1) {
            throw new UsageException("the header on line " + header.line + " can be split at '" + splitting.get(0)
                    + "' or at '" + splitting.get(1) + "'; choose with --csv-separator");
        }
        return agreed.get(0);
    }
}
