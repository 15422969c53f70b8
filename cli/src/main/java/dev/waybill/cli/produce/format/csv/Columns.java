package dev.waybill.cli.produce.format.csv;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.cli.produce.format.BadLine;
import dev.waybill.cli.produce.format.FieldPath;
import dev.waybill.cli.shell.UsageException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The names and types of a table's columns, and the JSON object that they make of a row's cells. */
final class Columns {
    private static final int MOST_SHOWN = 30;
    private static final int LONGEST_SHOWN = 60;

    private final List<String> written;
    private final List<String> names = new ArrayList<>();
    private final List<String> jsonNames = new ArrayList<>();
    private final CellType[] types;
    private final @Nullable String nullText;

    Columns(List<String> written, CsvSettings settings, Consumer<String> notices) {
        this.written = written;
        this.nullText = settings.nullText();
        nameEach(notices);
        for (String name : names) {
            jsonNames.add('"' + new String(JsonStringEncoder.getInstance().quoteAsString(name)) + "\":");
        }
        types = new CellType[count()];
        Arrays.fill(types, CellType.STRING);
        settings.types().forEach((name, type) -> types[indexOf("--csv-types", name)] = type);
    }

    /** A repeated name gets the next number that makes a name which the header does not have. */
    private void nameEach(Consumer<String> notices) {
        Set<String> taken = new HashSet<>(written);
        Set<String> seen = new HashSet<>();
        Map<String, Integer> lastNumbers = new HashMap<>();
        List<String> renamed = new ArrayList<>();
        for (int i = 0; i < count(); i++) {
            boolean blank = written.get(i).isBlank();
            String base = blank ? "column" + (i + 1) : written.get(i);
            String name = base;
            if (!(blank ? taken : seen).add(base)) {
                do {
                    name = base + "_" + lastNumbers.merge(base, 2, (last, two) -> last + 1);
                } while (!taken.add(name));
                renamed.add(name);
            }
            names.add(name);
        }
        if (!renamed.isEmpty()) {
            notices.accept("some columns have the same name, so the later ones are called " + list(renamed));
        }
    }

    int count() {
        return written.size();
    }

    /** The column that a name, or a JSON Pointer into the row's object, stands for. */
    int indexOf(FieldPath path) {
        boolean pointer = path.steps().size() == 1 && !names.contains(path.spelled());
        return indexOf(path.flag(), pointer ? path.name() : path.spelled());
    }

    /** An exact name wins; otherwise case and surrounding spaces are forgiven. */
    private int indexOf(String flag, String wanted) {
        if (names.contains(wanted)) {
            return names.indexOf(wanted);
        }
        int[] alike = IntStream.range(0, count())
                .filter(i -> names.get(i).strip().equalsIgnoreCase(wanted.strip()))
                .toArray();
        if (alike.length != 1) {
            throw new UsageException(flag + " " + wanted + " matches " + (alike.length == 0 ? "none" : "several")
                    + " of the columns: " + list(names));
        }
        return alike[0];
    }

    /** Whether a row only repeats the names. */
    boolean areNamedBy(List<String> cells) {
        return cells.size() == count()
                && IntStream.range(0, count())
                        .allMatch(i -> cells.get(i)
                                .strip()
                                .equalsIgnoreCase(written.get(i).strip()));
    }

    /** The cell, or null if it is the text that stands for null. */
    @Nullable
    String valueOf(String cell) {
        return cell.equals(nullText) ? null : cell;
    }

    /** Spreadsheets pad a table with columns that have neither name nor contents; those are left out. */
    String toJson(List<String> cells) throws BadLine {
        StringBuilder json = new StringBuilder("{");
        for (int i = 0; i < count(); i++) {
            if (!written.get(i).isBlank() || !cells.get(i).isEmpty()) {
                json.append(json.length() > 1 ? "," : "").append(jsonNames.get(i));
                appendValue(i, valueOf(cells.get(i)), json);
            }
        }
        return json.append('}').toString();
    }

    private void appendValue(int column, @Nullable String cell, StringBuilder json) throws BadLine {
        if (cell == null) {
            json.append("null");
        } else if (types[column] == CellType.STRING) {
            json.append('"');
            JsonStringEncoder.getInstance().quoteAsString(cell, json);
            json.append('"');
        } else {
            String typed = types[column].toJson(cell);
            if (typed == null) {
                throw new BadLine("column " + shortened(names.get(column)) + " is not " + types[column].expectation()
                        + ": \"" + shortened(cell) + "\""
                        + (cell.isEmpty() ? "; --csv-null '' makes empty cells null" : ""));
            }
            json.append(typed);
        }
    }

    private static String list(List<String> names) {
        return names.stream().limit(MOST_SHOWN).map(Columns::shortened).collect(Collectors.joining(", "))
                + (names.size() > MOST_SHOWN ? " and " + (names.size() - MOST_SHOWN) + " more" : "");
    }

    /** As much of a text as a message should quote. */
    static String shortened(String text) {
        return text.length() <= LONGEST_SHOWN ? text : text.substring(0, LONGEST_SHOWN) + "...";
    }
}
