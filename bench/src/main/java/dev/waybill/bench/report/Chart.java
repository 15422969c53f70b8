package dev.waybill.bench.report;

import dev.waybill.bench.score.Spread;
import dev.waybill.bench.score.Target;
import java.util.List;
import java.util.Locale;

/** An SVG chart of every target that is a ratio. Bars start at 1×, on a scale where twice and half are equally long. */
public final class Chart {
    private static final int LINE = 18;
    private static final int TARGET_LEFT = 310;
    private static final int ONE_AT = 800;
    private static final int DOUBLING = 70;
    private static final int DOUBLINGS = 3;
    private static final int WIDTH = ONE_AT + DOUBLINGS * DOUBLING + 70;

    private final StringBuilder body = new StringBuilder();
    private int top = 2 * LINE;

    private Chart() {}

    /** Draws the rows that have a ratio. */
    public static String of(List<Row> rows) {
        Chart chart = new Chart();
        String title = "";
        for (Row row : rows) {
            Spread ratio = row.verdict().map(Target.Verdict::ratio).orElse(null);
            if (ratio != null) {
                chart.row(row, ratio, !title.equals(row.workload().title()));
                title = row.workload().title();
            }
        }
        chart.axis();
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """.formatted(WIDTH, chart.top + 2 * LINE, chart.body);
    }

    private void row(Row row, Spread ratio, boolean firstOfWorkload) {
        if (firstOfWorkload) {
            top += LINE / 3;
            text(10, top, "font-weight=\"bold\"", row.workload().title());
        }
        text(TARGET_LEFT, top, "fill=\"#555\"", row.target().describe());
        boolean met = row.verdict().orElseThrow().met();
        double end = x(ratio.median());
        body.append(String.format(
                Locale.ROOT,
                """
                <rect x="%.1f" y="%d" width="%.1f" height="12" fill="%s"/>
                <path d="M%.1f %dH%.1f" stroke="black"/>
                <path d="M%.1f %dv16" stroke="black" stroke-width="2"/>
                """,
                Math.min(ONE_AT, end),
                top + 3,
                Math.abs(end - ONE_AT),
                met ? "#2f7ed8" : "#e8923a",
                x(ratio.lowest()),
                top + 9,
                x(ratio.highest()),
                x(row.target().bound()),
                top + 1));
        text(WIDTH - 10, top, "text-anchor=\"end\"", String.format(Locale.ROOT, "%.2f×", ratio.median()));
        top += LINE;
    }

    private void axis() {
        text(
                10,
                4,
                "fill=\"#555\"",
                "Blue: met. Orange: missed. Upright mark: the target. Line: lowest to highest round.");
        for (int power = -DOUBLINGS; power <= DOUBLINGS; power++) {
            int x = ONE_AT + power * DOUBLING;
            body.insert(0, "<path d=\"M" + x + " " + 2 * LINE + "V" + top + "\" stroke=\"#ddd\"/>\n");
            text(x, top, "text-anchor=\"middle\"", (power < 0 ? "1/" : "") + (1 << Math.abs(power)) + "×");
        }
    }

    /** A ratio beyond the scale is drawn at its end. The figure beside the bar is exact. */
    private static double x(double ratio) {
        return ONE_AT + DOUBLING * Math.max(-DOUBLINGS, Math.min(DOUBLINGS, Math.log(ratio) / Math.log(2)));
    }

    private void text(int x, int y, String style, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        body.append("<text x=\"" + x + "\" y=\"" + (y + 13) + "\" " + style + ">" + escaped + "</text>\n");
    }
}
