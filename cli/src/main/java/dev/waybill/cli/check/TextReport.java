package dev.waybill.cli.check;

import dev.waybill.cli.check.Report.Partition;
import dev.waybill.cli.check.Report.Step;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Style;
import dev.waybill.cli.shell.Table;
import dev.waybill.cli.shell.Text;
import java.util.Objects;

/** A report as a person reads it: the steps, the partitions, the advice, the verdict. */
final class TextReport {
    private TextReport() {}

    static void print(Report report, Output out) {
        int width = report.steps().stream()
                .mapToInt(step -> step.name().length())
                .max()
                .orElse(0);
        for (Step step : report.steps()) {
            String mark = step.ok() ? out.paint(Style.GOOD, "ok    ") : out.paint(Style.BAD, "FAILED");
            String name = step.name() + " ".repeat(width - step.name().length());
            out.printTrusted(mark + "  " + name + "  " + Text.printable(step.detail()) + "\n");
        }
        if (!report.partitions().isEmpty()) {
            printPartitions(report, out);
        }
        if (!report.advice().isEmpty()) {
            out.println("");
            out.println(Style.WARNING, "What to change");
            report.advice().forEach(advice -> out.println("  - " + advice));
        }
        out.println("");
        out.println(report.accepted() ? Style.GOOD : Style.BAD, verdict(report));
    }

    private static void printPartitions(Report report, Output out) {
        out.println("");
        out.println(
                Style.STRONG,
                "%s with acks=%s and min.insync.replicas=%s"
                        .formatted(report.topic(), report.acks().setting(), Objects.toString(report.minInSync(), "?")));
        Table table = new Table("PARTITION", "LEADER", "IN SYNC", "COPIES PER ACK", "CAN FAIL", "A WRITE NOW");
        for (Partition partition : report.partitions()) {
            table.add(
                    partition.refusal() == null ? null : Style.BAD,
                    partition.id(),
                    Objects.toString(partition.leader(), "none"),
                    partition.inSync() + " of " + partition.replicas(),
                    Objects.toString(partition.copies(), "?"),
                    Objects.toString(partition.canFail(), "?"),
                    Objects.toString(partition.refusal(), "accepted"));
        }
        table.print(out);
    }

    private static String verdict(Report report) {
        if (report.steps().stream().anyMatch(step -> !step.ok() && step.name().equals("registry"))) {
            return "A write that needs the schema registry would not be accepted now.";
        }
        if (report.topic() == null) {
            return report.accepted()
                    ? "Every broker answers. Add --topic to test a write."
                    : "The cluster cannot be fully reached.";
        }
        long open = report.partitions().stream()
                .filter(partition -> partition.refusal() == null)
                .count();
        if (report.accepted()) {
            return "A write would be accepted now.";
        }
        return open == 0 || open == report.partitions().size()
                ? "A write would not be accepted now."
                : "A write would not be accepted now by %d of %d partitions."
                        .formatted(
                                report.partitions().size() - open,
                                report.partitions().size());
    }
}
