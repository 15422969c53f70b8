package dev.waybill.bench.report;

import static java.util.stream.Collectors.toMap;

import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.score.Scores;
import dev.waybill.bench.score.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One target in the table and the chart. It has no verdict if it has not been measured. */
public record Row(Workload workload, Target target, Optional<Target.Verdict> verdict) {
    /** A row for each target of these workloads. */
    public static List<Row> of(List<Workload> workloads, List<Result> results) {
        Map<String, Scores> byWorkload =
                results.stream().collect(toMap(result -> result.workload().name(), Result::scores));
        List<Row> rows = new ArrayList<>();
        for (Workload workload : workloads) {
            Optional<Target.Subject> subject = results.stream()
                    .filter(result -> result.workload().name().equals(workload.name()))
                    .findFirst()
                    .map(result ->
                            new Target.Subject(result.ours(), result.workload().peers(), result.scores(), byWorkload));
            workload.targets().forEach(target -> rows.add(new Row(workload, target, subject.flatMap(target::judge))));
        }
        return rows;
    }
}
