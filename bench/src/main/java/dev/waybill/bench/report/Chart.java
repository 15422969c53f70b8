package dev.waybill.bench.report;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Spread;
import java.util.List;
import java.util.Locale;

/** An SVG bar chart: a row for each workload, with a panel for each of its first two figures. Bars start at zero. */
public final class Chart {
    private static final int PANELS = 2;
    private static final int LABEL_WIDTH = 120;
    private static final int BAR_WIDTH = 280;
    private static final int PANEL_WIDTH = BAR_WIDTH + 70;
    private static final int LINE = 18;

    private final StringBuilder body = new StringBuilder();
    private int top;

    private Chart() {}

    /** Draws medians as bars, with a line from the lowest round to the highest. */
    public static String of(List<Result> results) {
        Chart chart = new Chart();
        results.forEach(chart::row);
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """.formatted(LABEL_WIDTH + PANELS * PANEL_WIDTH, chart.top + LINE, chart.body);
    }

    private void row(Result result) {
        top += LINE;
        text(10, top, "font-weight=\"bold\"", result.workload().title());
        top += LINE;
        List<ClientSpec> clients = result.workload().clients();
        for (int i = 0; i < clients.size(); i++) {
            text(
                    LABEL_WIDTH - 8,
                    top + (i + 1) * LINE,
                    "text-anchor=\"end\"",
                    clients.get(i).name());
        }
        List<Figure> figures = result.workload().figures();
        for (int i = 0; i < Math.min(PANELS, figures.size()); i++) {
            panel(result, figures.get(i), LABEL_WIDTH + i * PANEL_WIDTH);
        }
        top += (clients.size() + 1) * LINE;
    }

    private void panel(Result result, Figure figure, int left) {
        String better = figure.moreIsBetter() ? "more" : "less";
        text(left, top, "fill=\"#555\"", figure.title() + ", " + figure.unit() + " (" + better + " is better)");
        List<ClientSpec> clients = result.workload().clients();
        double longest = clients.stream()
                .flatMap(client -> result.scores().spread(client.name(), figure).stream())
                .mapToDouble(Spread::highest)
                .reduce(0, Math::max);
        double scale = longest > 0 ? BAR_WIDTH / longest : 0;
        for (int i = 0; i < clients.size(); i++) {
            ClientSpec client = clients.get(i);
            int y = top + (i + 1) * LINE;
            result.scores().spread(client.name(), figure).ifPresent(spread -> bar(client, spread, left, y, scale));
        }
    }

    private void bar(ClientSpec client, Spread spread, int left, int y, double scale) {
        double end = left + spread.highest() * scale;
        body.append(String.format(
                Locale.ROOT,
                """
            <rect x="%d" y="%d" width="%.1f" height="14" fill="%s"/>
            <path d="M%.1f %dH%.1f" stroke="black"/>
            """,
                left,
                y + 2,
                spread.median() * scale,
                client.isOurs() ? "#2f7ed8" : "#b8bec6",
                left + spread.lowest() * scale,
                y + 9,
                end));
        text((int) end + 6, y, "fill=\"#222\"", Figure.format(spread.median()));
    }

    private void text(int x, int y, String style, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        body.append("<text x=\"" + x + "\" y=\"" + (y + 13) + "\" " + style + ">" + escaped + "</text>\n");
    }
}
