package dev.waybill.cli.produce.format.csv;

import dev.waybill.cli.shell.UsageException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Which row is the header and what separates its cells, told from a file's first rows. A row is taken for a title
 * only on positive signs. When in doubt it is the header, since a wrong header makes loud bad lines, where a wrong
 * title would quietly turn data into column names.
 */
record Layout(SampleRow header, char separator, List<SampleRow> titles, List<SampleRow> body) {
    /** Finds the header in a sample that has some rows. */
    static Layout of(Sample sample, CsvSettings settings) {
        List<SampleRow> rows = sample.rows();
        if (settings.headerLine() > 0 && rows.get(0).line != settings.headerLine()) {
            throw new UsageException("--csv-header-line " + settings.headerLine() + " is empty, or starts no row");
        }
        int header = settings.guessesHeader() ? firstThatIsNoTitle(rows) : 0;
        if (header > 0 && rows.get(header).isNumbers()) {
            // Such as a single column of prices with decimal commas, whose real header would pass for a title.
            throw new UsageException("line " + rows.get(header).line + " looks like the header, but holds only numbers;"
                    + " name the header with --csv-header-line, and for decimal commas add --csv-separator ';'");
        }
        List<SampleRow> body = rows.subList(header + 1, rows.size());
        return new Layout(
                rows.get(header),
                separator(rows.get(header), body, sample.separators()),
                rows.subList(0, header),
                body);
    }

    /** The separator of a table that has no header, but a known number of columns. */
    static char separatorFor(int columns, Sample sample) {
        List<Character> fitting =
                candidates(sample.separators(), c -> half(sample.rows(), row -> row.width(c) == columns));
        if (fitting.size() > 1 && columns > 1) {
            throw ambiguous("the rows", fitting);
        }
        return fitting.isEmpty() ? sample.rows().get(0).separator : fitting.get(fitting.size() - 1);
    }

    /** Whether some name is a value, such as a number, or stands again in its own column. */
    boolean headerLooksLikeData() {
        List<String> names = header.cells(separator);
        List<List<String>> rows = body.stream()
                .map(row -> row.cells(separator))
                .filter(cells -> cells.size() == names.size() && !cells.equals(names))
                .toList();
        return IntStream.range(0, names.size())
                .filter(i -> !names.get(i).isBlank())
                .anyMatch(i -> SampleRow.isValue(names.get(i))
                        || rows.stream().anyMatch(cells -> cells.get(i).equals(names.get(i))));
    }

    /** Whether the header ends in an empty cell that has data below it, as a padded title would. */
    boolean leavesLastColumnUnnamed() {
        int last = header.width(separator) - 1;
        return header.cells(separator).get(last).isBlank()
                && body.stream()
                        .anyMatch(row -> row.width(separator) == last + 1
                                && !row.cells(separator).get(last).isBlank());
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
        // A row of the table's own width can be its header, so the next one must make a better header.
        SampleRow next = below.get(0);
        boolean namesOverValues = !next.hasValues() && below.stream().anyMatch(SampleRow::hasValues);
        if (cells.get(row.width() - 1).isBlank() && half(below, other -> other.filled() > row.filled())) {
            boolean setApart = row.isProse() || row.followedByEmptyRow;
            return labelled || (setApart && !next.hasValues()) || (2 * row.filled() <= row.width() && namesOverValues);
        }
        if (fits(row, below)) {
            return row.isProse() && row.followedByEmptyRow && !next.isProse() && namesOverValues;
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
        List<Character> splitting = candidates(separators, c -> header.width(c) > 1);
        if (splitting.size() < 2) {
            return splitting.isEmpty() ? separators.charAt(separators.length() - 1) : splitting.get(0);
        }
        List<Character> agreed = splitting.stream()
                .filter(c -> half(body, row -> row.width(c) == header.width(c)))
                .toList();
        if (agreed.size() != 1) {
            throw ambiguous("the header on line " + header.line, splitting);
        }
        return agreed.get(0);
    }

    private static List<Character> candidates(String separators, Predicate<Character> test) {
        return separators.chars().mapToObj(c -> (char) c).filter(test).toList();
    }

    private static UsageException ambiguous(String what, List<Character> separators) {
        return new UsageException(what + " can be split at '" + separators.get(0) + "' or at '" + separators.get(1)
                + "'; choose with --csv-separator");
    }
}
