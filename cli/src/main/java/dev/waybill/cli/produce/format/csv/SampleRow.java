package dev.waybill.cli.produce.format.csv;

import dev.waybill.cli.produce.format.BadLine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One of a file's first rows, split by each separator that is still possible. */
final class SampleRow {
    private static final int LONGEST_VALUE = 100;

    /** What names rarely are: a number, a date or time, a truth value or an e-mail address. */
    private static final Pattern VALUE = Pattern.compile(
            "\\P{L}*\\d\\P{L}*|\\d{4}-\\d\\d-\\d\\d.*|true|false|[^@\\s]+@[^@\\s]+\\.\\w+", Pattern.CASE_INSENSITIVE);

    final long line;
    final String text;
    private final Map<Character, List<String>> splits = new LinkedHashMap<>();
    private final long filled;

    /** The separator that gives the most cells; of equals, the earliest in the list. */
    final char separator;

    boolean followedByEmptyRow;

    SampleRow(long line, String text, String separators, @Nullable Character quote) {
        this.line = line;
        this.text = text;
        char best = separators.charAt(0);
        for (int i = 0; i < separators.length(); i++) {
            char candidate = separators.charAt(i);
            splits.put(candidate, split(text, new Cells(candidate, quote)));
            best = width(candidate) > width(best) ? candidate : best;
        }
        this.separator = best;
        this.filled = cells().stream().filter(cell -> !cell.isBlank()).count();
    }

    private static List<String> split(String text, Cells splitter) {
        try {
            return splitter.of(text);
        } catch (BadLine e) {
            return List.of(text);
        }
    }

    List<String> cells() {
        return cells(separator);
    }

    List<String> cells(char by) {
        return splits.getOrDefault(by, List.of());
    }

    int width(char by) {
        return cells(by).size();
    }

    int width() {
        return cells().size();
    }

    long filled() {
        return filled;
    }

    /** Whether each separator is followed by a space, as in a sentence. */
    boolean isProse() {
        List<String> rest =
                cells().stream().skip(1).filter(cell -> !cell.isEmpty()).toList();
        return !rest.isEmpty() && rest.stream().allMatch(cell -> cell.startsWith(" "));
    }

    /** Whether it has digits and no letter. */
    boolean isNumbers() {
        return text.chars().anyMatch(Character::isDigit) && text.codePoints().noneMatch(Character::isLetter);
    }

    /** Whether some cell looks like a value rather than a name. */
    boolean hasValues() {
        return cells().stream().anyMatch(SampleRow::isValue);
    }

    static boolean isValue(String cell) {
        return cell.length() <= LONGEST_VALUE && VALUE.matcher(cell.strip()).matches();
    }

    boolean hasShapeOf(SampleRow other) {
        return separator == other.separator && width() == other.width();
    }
}
