package dev.waybill.cli.perf;

import dev.waybill.cli.perf.PerfStats.Cause;
import dev.waybill.cli.perf.PerfStats.Counts;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Style;
import dev.waybill.cli.shell.Text;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;

/**
 * What a finished run prints. Failures come first, so that the result line stays last, where scripts look for it.
 *
 * @param unconfirmed whether {@code acks} was 0
 */
record Results(PerfStats stats, long planned, boolean unconfirmed) {
    void print(Shell shell) {
        stats.ending().ifPresent(error -> shell.err().error(Text.describe(error)));
        Counts counts = stats.counts();
        if (counts.written() < planned) {
            printShortfall(counts, shell.out());
        }
        if (unconfirmed) {
            shell.err().warning("with acks=0 these records are unconfirmed, and latency ends at the socket");
        }
        shell.out().println(Style.STRONG, stats.whole().resultLine("records"));
        stats.afterWarmup()
                .ifPresent(steady -> shell.out().println(Style.STRONG, steady.resultLine("steady state records")));
    }

    private void printShortfall(Counts counts, Output out) {
        String line = counts.written() + " written, " + counts.notWritten() + " not written, " + counts.unknown()
                + " unknown";
        long unsent = planned - stats.verdicts();
        out.println(Style.BAD, unsent == 0 ? line : line + "; " + unsent + " never sent");
        for (Cause cause : stats.causes()) {
            out.println("  " + cause.count() + " x " + cause.message());
        }
    }

    int exitStatus() {
        Counts counts = stats.counts();
        if (counts.unknown() > 0) {
            return ExitStatus.UNKNOWN;
        }
        return counts.written() == planned ? ExitStatus.OK : ExitStatus.FAILED;
    }

    /** The metrics' present values, under the perf tool's names and in its order. */
    static Map<String, Object> snapshot(Map<MetricName, ? extends Metric> metrics) {
        Map<String, Object> values = new TreeMap<>();
        metrics.forEach((name, metric) ->
                values.put(name.group() + ":" + name.name() + ":" + name.tags(), metric.metricValue()));
        return values;
    }

    static void printMetrics(Map<String, Object> metrics, Output out) {
        if (metrics.isEmpty()) {
            return;
        }
        int width = metrics.keySet().stream().mapToInt(String::length).max().orElseThrow();
        String padded = "%-" + width + "s";
        out.println("");
        out.println(padded.formatted("Metric Name") + "   Value");
        metrics.forEach((name, value) -> out.println(padded.formatted(name) + " : "
                + (value instanceof Double number ? String.format(Locale.ROOT, "%.3f", number) : value)));
    }
}
