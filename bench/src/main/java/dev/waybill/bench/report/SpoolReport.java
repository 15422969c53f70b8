package dev.waybill.bench.report;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.plan.Workloads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The spool's part of docs/performance.md. It has each client's figures too, since some are in no target. */
public record SpoolReport(List<Result> results) {
    private static final String BEGIN = "<!-- bench/run spool --publish rewrites from here -->\n";

    /** The targets, and then each workload. */
    public String section() {
        return Result.environments(results).stream().map(each -> each + "\n\n").collect(joining())
                + Markdown.targets(Row.of(Workloads.named("spool"), results))
                + results.stream().map(Markdown::details).collect(joining());
    }

    /** Replaces the marked part of the page. */
    public void publishIn(Path page) throws IOException {
        Report.replace(page, BEGIN, section().stripTrailing() + "\n");
    }
}
