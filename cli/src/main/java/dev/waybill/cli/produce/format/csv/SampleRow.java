package dev.waybill.cli.produce.format.csv;

import dev.waybill.cli.produce.format.BadLine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One of a file's first rows, split by each separator that is still possible. */
final class SampleRow {
    final long line;
    final String text;
    private final Map<Character, List<String>> splits = new LinkedHashMap<>();

    /** The separator that gives the most cells; of equals, the earliest in the list. */
    final char separator;

    boolean followedByEmptyRow;

    SampleRow(long line, String text, String separators) {
        this.line = line;
        this.text = text;
        char best = separators.charAt(0);
        for (int i = 0; i < separators.length(); i++) {
            char candidate = separators.charAt(i);
            splits.put(candidate, split(text, candidate));
            best = width(candidate) > width(best) ? candidate : best;
        }
        this.separator = best;
    }

    private static List<String> split(String text, char separator) {
        try {
            return new Cells(separator).of(text);
        } catch (BadLine e) {
            return List.of(text);
        }
    }

    List<String> cells() {
        return splits.getOrDefault(separator, List.of());
    }

    int width(char by) {
        return splits.getOrDefault(by, List.of()).size();
    }

    int width() {
        return cells().size();
    }

    long filled() {
        return cells().stream().filter(cell -> !cell.isBlank()).count();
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

    boolean hasShapeOf(SampleRow other) {
        return separator == other.separator && width() == other.width();
    }
}
