package dev.waybill.schema.internal.json;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds a field by a member's name, or by a column's, where letter case, spaces, hyphens and underscores may differ. */
public final class FieldNames {
    private static final int MOST_REMEMBERED = 10_000;

    private final Map<String, Integer> exact = new HashMap<>();
    private final Map<String, Integer> loose = new HashMap<>();
    private final Map<String, Integer> columns = new HashMap<>();
    private final List<String> names;

    public FieldNames(List<String> names) {
        this.names = names;
        for (int i = 0; i < names.size(); i++) {
            exact.put(names.get(i), i);
            loose.merge(Mismatch.loosely(names.get(i)), i, (first, second) -> -1);
        }
    }

    /** Adds another name for a field, unless a field has that name. */
    public void alias(String name, int index) {
        exact.putIfAbsent(name, index);
    }

    public boolean has(String name) {
        return exact.containsKey(name);
    }

    /** The index of the field that the member which {@code in} is at names. */
    public int indexOf(JsonInput in) throws IOException, Mismatch {
        String name = in.name();
        Integer index = exact.get(name);
        if (index == null && in.isRow()) {
            index = column(name);
        }
        if (index == null || index < 0) {
            throw Mismatch.unknownField(name, names);
        }
        return index;
    }

    private int column(String name) {
        if (columns.size() > MOST_REMEMBERED) {
            columns.clear();
        }
        return columns.computeIfAbsent(name, column -> loose.getOrDefault(Mismatch.loosely(column), -1));
    }
}
