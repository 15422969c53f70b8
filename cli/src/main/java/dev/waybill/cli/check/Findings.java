package dev.waybill.cli.check;

import dev.waybill.cli.check.Report.Step;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The steps taken and the advice given so far, each once. */
final class Findings {
    private final Set<Step> steps = new LinkedHashSet<>();
    private final Set<String> advice = new LinkedHashSet<>();

    void passed(String step, String detail) {
        steps.add(new Step(step, true, detail));
    }

    void failed(String step, String detail, String remedy) {
        steps.add(new Step(step, false, detail));
        advise(remedy);
    }

    void advise(String remedy) {
        advice.add(remedy);
    }

    List<Step> steps() {
        return List.copyOf(steps);
    }

    List<String> advice() {
        return List.copyOf(advice);
    }
}
