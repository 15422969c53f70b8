package dev.waybill.bench.report;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Schedule;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Spread;
import dev.waybill.bench.score.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tables that are padded, so that they read as well in a terminal as in the docs. */
public final class Markdown {
    private static final String NOTHING = "–";

    private Markdown() {}

    /** Each target, met or missed; empty if there is none. */
    public static String targets(List<Row> targets) {
        List<List<String>> rows = new ArrayList<>();
        String previous = "";
        for (Row row : targets) {
            String title = row.workload().title();
            rows.add(List.of(
                    title.equals(previous) ? "" : title,
                    row.target().describe(),
                    row.verdict().map(Target.Verdict::evidence).orElse(NOTHING),
                    row.verdict().map(each -> each.met() ? "met" : "**missed**").orElse("not measured")));
            previous = title;
        }
        List<String> header = List.of("Workload", "Target", "Waybill: median (lowest–highest round)", "Verdict");
        return rows.isEmpty() ? "" : table(header, rows) + "\n";
    }

    /** Every client's figures and settings for one workload. */
    public static String details(Result result) {
        Workload workload = result.workload();
        List<List<String>> rows = new ArrayList<>();
        for (ClientSpec client : workload.clients()) {
            rows.add(row(
                    workload,
                    client.name(),
                    figure -> result.scores().spread(client.name(), figure).map(Spread::toString)));
        }
        List<String> header = row(workload, "Client", figure -> Optional.of(figure.title() + ", " + figure.unit()));
        return "### " + workload.title() + "\n\n" + table(header, rows) + "\n" + footnote(workload) + "\n\n";
    }

    private static List<String> row(Workload workload, String label, Function<Figure, Optional<String>> cell) {
        List<String> row = new ArrayList<>(List.of(label));
        Stream.concat(workload.figures().stream(), workload.isBacklog() ? Stream.empty() : Stream.of(Figure.COMPILING))
                .forEach(figure -> row.add(cell.apply(figure).orElse(NOTHING)));
        return row;
    }

    private static String footnote(Workload workload) {
        Schedule schedule = workload.schedule();
        String settings = workload.clients().stream()
                .filter(client -> !client.settings().isEmpty())
                .map(client -> "\n" + client.name() + ": `" + String.join(" ", client.settings()) + "`.")
                .collect(joining());
        if (workload.isBacklog()) {
            return "`bench/run " + workload.name() + "`: median (lowest–highest) of " + schedule.rounds() + "."
                    + settings;
        }
        return "`bench/run " + workload.name() + "`: median (lowest–highest) of " + schedule.rounds() + " × "
                + seconds(schedule.measuredMs()) + ", each with a lead-in of " + seconds(schedule.leadInMs())
                + ", after at least " + seconds(schedule.warmUpMs()) + " of warm-up."
                + settings;
    }

    private static String seconds(long millis) {
        return String.format(Locale.ROOT, "%.1f s", millis / 1e3);
    }

    private static String table(List<String> header, List<List<String>> body) {
        List<List<String>> rows = new ArrayList<>(List.of(header));
        rows.addAll(body);
        List<Integer> widths = IntStream.range(0, header.size())
                .mapToObj(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toList();
        rows.add(1, widths.stream().map("-"::repeat).toList());
        return rows.stream().map(row -> line(row, widths)).collect(joining());
    }

    private static String line(List<String> cells, List<Integer> widths) {
        return IntStream.range(0, cells.size())
                .mapToObj(i ->
                        cells.get(i) + " ".repeat(widths.get(i) - cells.get(i).length()))
                .collect(joining(" | ", "| ", " |\n"));
    }
}
