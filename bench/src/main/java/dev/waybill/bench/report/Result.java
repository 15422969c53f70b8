package dev.waybill.bench.report;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.score.Scores;
import java.util.List;

/**
 * A workload as it was run, and what it measured.
 *
 * @param environment the machine and the versions, in words
 */
public record Result(Workload workload, String environment, Scores scores) {
    /** The name under which Waybill ran. */
    String ours() {
        return workload.clients().stream()
                .filter(ClientSpec::isOurs)
                .map(ClientSpec::name)
                .findFirst()
                .orElse("");
    }

    static List<String> environments(List<Result> results) {
        return results.stream().map(Result::environment).distinct().toList();
    }
}
