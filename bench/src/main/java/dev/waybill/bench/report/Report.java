package dev.waybill.bench.report;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.plan.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The one table and the one chart of docs/performance.md, made from whatever results there are. */
public record Report(List<Workload> workloads, List<Result> results) {
    private static final String BEGIN = "<!-- bench/run --publish rewrites from here -->\n";
    private static final String END = "<!-- to here -->\n";
    private static final String CHART = "performance.svg";

    /** Writes the table, the chart, and each client's own figures. */
    public void writeTo(Path folder) throws IOException {
        Files.createDirectories(folder);
        Files.writeString(folder.resolve("results.md"), section());
        Files.writeString(folder.resolve(CHART), Chart.of(Row.of(workloads, results)));
        Files.writeString(
                folder.resolve("details.md"),
                results.stream().map(Markdown::details).collect(joining()));
    }

    /** Replaces the marked part of the page, and the chart beside it. */
    public void publishIn(Path page) throws IOException {
        replace(page, BEGIN, section());
        Files.writeString(page.resolveSibling(CHART), Chart.of(Row.of(workloads, results)));
    }

    /** Replaces what stands between this mark and the next end mark. */
    static void replace(Path page, String mark, String section) throws IOException {
        String text = Files.readString(page);
        int begin = text.indexOf(mark);
        int end = text.indexOf(END, begin);
        if (begin < 0 || end < 0) {
            throw new IOException(page + " lacks the lines " + mark.strip() + " and " + END.strip());
        }
        Files.writeString(page, text.substring(0, begin) + mark + "\n" + section + "\n" + text.substring(end));
    }

    private String section() {
        return Result.environments(results).stream().map(this::describe).collect(joining())
                + Markdown.targets(Row.of(workloads, results))
                + "![Each ratio in the table, with its lowest and highest round and its target](" + CHART + ")\n";
    }

    /** Names the workloads if they were not all measured alike. */
    private String describe(String environment) {
        List<String> names = results.stream()
                .filter(result -> result.environment().equals(environment))
                .map(result -> result.workload().name())
                .toList();
        return (names.size() == results.size() ? "" : "For " + String.join(", ", names) + ": ") + environment + "\n\n";
    }
}
