package dev.waybill.cli.shell;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of text in aligned columns, indented by two spaces. */
public final class Table {
    private static final String GAP = "  ";

    private record Row(@Nullable Style style, List<String> cells) {}

    private final List<Row> rows = new ArrayList<>();

    /** Starts a table with these column titles. */
    public Table(String... titles) {
        add(Style.FAINT, (Object[]) titles);
    }

    /** Adds a row of one cell for each column, in a style or plain. */
    public void add(@Nullable Style style, Object... cells) {
        List<String> texts = new ArrayList<>();
        for (Object cell : cells) {
            texts.add(Text.printable(cell.toString()));
        }
        rows.add(new Row(style, texts));
    }

    /** Prints the titles and the rows. */
    public void print(Output out) {
        int[] widths = new int[rows.get(0).cells().size()];
        for (Row row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] =
                        Math.max(widths[column], row.cells().get(column).length());
            }
        }
        for (Row row : rows) {
            String line = aligned(row.cells(), widths);
            if (row.style() == null) {
                out.println(line);
            } else {
                out.println(row.style(), line);
            }
        }
    }

    private static String aligned(List<String> cells, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            line.append(GAP).append(cell).append(" ".repeat(widths[column] - cell.length()));
        }
        return line.toString().stripTrailing();
    }
}
