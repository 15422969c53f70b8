package dev.waybill.bench.report;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.score.Scores;
import dev.waybill.bench.score.Target;
import java.util.Optional;

/** A workload as it was run, and what it measured. */
public record Result(Workload workload, Scores scores) {
    Optional<Target.Verdict> judge(Target target) {
        return workload.clients().stream()
                .filter(ClientSpec::isOurs)
                .findFirst()
                .flatMap(ours -> target.judge(ours.name(), scores));
    }
}
