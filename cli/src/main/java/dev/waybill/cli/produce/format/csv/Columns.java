package dev.waybill.cli.produce.format.csv;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.cli.shell.UsageException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The names in the header row, and the JSON object that they make of a row's cells. */
final class Columns {
    private final List<String> names;

    Columns(List<String> names, long line) {
        this.names = names;
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < names.size(); i++) {
            if (!seen.add(name(i))) {
                throw new UsageException("the header on line " + line + " has two columns named \"" + name(i)
                        + "\"; rename one, or name the real header with --csv-header-line");
            }
        }
    }

    int count() {
        return names.size();
    }

    /** An exact name wins; otherwise case and surrounding spaces are forgiven. */
    int indexOf(String wanted) {
        if (names.contains(wanted)) {
            return names.indexOf(wanted);
        }
        int[] alike = IntStream.range(0, count())
                .filter(i -> name(i).strip().equalsIgnoreCase(wanted.strip()))
                .toArray();
        if (alike.length != 1) {
            throw new UsageException("--key-field " + wanted + " matches " + (alike.length == 0 ? "none" : "several")
                    + " of the columns: " + String.join(", ", names));
        }
        return alike[0];
    }

    /** Spreadsheets pad a table with columns that have neither name nor contents; those are left out. */
    String toJson(List<String> cells) {
        StringBuilder json = new StringBuilder("{");
        for (int i = 0; i < count(); i++) {
            if (!names.get(i).isBlank() || !cells.get(i).isEmpty()) {
                json.append(json.length() > 1 ? ",\"" : "\"");
                JsonStringEncoder.getInstance().quoteAsString(name(i), json);
                json.append("\":\"");
                JsonStringEncoder.getInstance().quoteAsString(cells.get(i), json);
                json.append('"');
            }
        }
        return json.append('}').toString();
    }

    private String name(int index) {
        return names.get(index).isBlank() ? "column" + (index + 1) : names.get(index);
    }
}
