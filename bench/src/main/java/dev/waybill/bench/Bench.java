package dev.waybill.bench;

import dev.waybill.bench.cluster.Clusters;
import dev.waybill.bench.plan.Destination;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.plan.Workloads;
import dev.waybill.bench.report.Markdown;
import dev.waybill.bench.report.Report;
import dev.waybill.bench.report.Result;
import dev.waybill.bench.report.Row;
import dev.waybill.bench.report.SavedResults;
import dev.waybill.bench.report.SpoolReport;
import dev.waybill.bench.run.BacklogRun;
import dev.waybill.bench.run.InvalidRunException;
import dev.waybill.bench.run.Launcher;
import dev.waybill.bench.run.WorkloadRun;
import dev.waybill.bench.score.Scores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code bench/run} starts. */
@Command(
        name = "bench/run",
        sortOptions = false,
        description =
                "Runs Waybill beside other Kafka producers. Exits 1 if a run was invalid, not if a target was missed.")
public final class Bench implements Callable<Integer> {
    private static final Path PAGE =
            Machine.TARGET.resolve("../../docs/performance.md").normalize();

    @Mixin
    private Selection selection = new Selection();

    @Mixin
    private Machine machine = new Machine();

    @Option(
            names = "--broker-warm-up",
            paramLabel = "SECONDS",
            description = "Load for new brokers (10 each; quick, 3).")
    private @Nullable Double brokerWarmUp;

    @Option(names = "--serve", description = "Keep the first workload's brokers running for other runs, until stopped.")
    private boolean serve;

    @Option(names = "--report", description = "Measure nothing: make the table and the chart from the saved results.")
    private boolean report;

    @Option(names = "--publish", description = "The same, and put them in docs/performance.md.")
    private boolean publish;

    @Option(names = "--out", paramLabel = "DIR", description = "Where results are saved (bench/target/results).")
    private Path out = Machine.TARGET.resolve("results");

    @SuppressWarnings("UnusedVariable") // The script acts on it; it is here to be accepted and listed.
    @Option(names = "--no-build", description = "Use the classes as Maven or an IDE last compiled them.")
    private boolean noBuild;

    @SuppressWarnings("UnusedVariable") // picocli acts on it.
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    private boolean help;

    private Bench() {}

    public static void main(String[] args) {
        CommandLine command = new CommandLine(new Bench()).setAllowOptionsAsOptionParameters(true);
        command.getCommandSpec().usageMessage().footer(Selection.catalogue());
        System.exit(command.execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        if ((report || publish) && selection.isSpool()) {
            SpoolReport saved = new SpoolReport(new SavedResults(out).load(Workloads.named("spool")));
            if (publish) {
                saved.publishIn(PAGE);
            }
            System.out.print(saved.section());
            return 0;
        }
        if (report || publish) {
            Report saved = rebuildReport();
            if (publish) {
                saved.publishIn(PAGE);
            }
            System.out.print(Markdown.targets(Row.of(saved.workloads(), saved.results())));
            return 0;
        }
        List<Workload> workloads = selection.workloads(machine);
        try (Clusters clusters = new Clusters(Machine.TARGET, machine.relay())) {
            return serve ? serve(workloads.get(0).load().destination(), clusters) : measure(workloads, clusters);
        }
    }

    private int serve(Destination destination, Clusters clusters)
            throws IOException, InterruptedException, ExecutionException {
        if (!moveTo(destination, clusters)) {
            System.err.println("There is nothing to start: those brokers are running already, or are the stub.");
            return 2;
        }
        clusters.share();
        System.err.println("Other runs now use these brokers. Stop them with Ctrl-C, or kill "
                + ProcessHandle.current().pid());
        Thread.currentThread().join();
        return 0;
    }

    private int measure(List<Workload> workloads, Clusters clusters)
            throws IOException, InterruptedException, ExecutionException {
        String environment = machine.describe();
        System.out.println(environment);
        boolean saves = !selection.isTrial() && !machine.isTrial();
        List<Result> results = new ArrayList<>();
        for (Workload workload : workloads) {
            Optional<Result> result = run(workload, environment, clusters);
            result.ifPresent(results::add);
            if (saves && result.isPresent()) {
                new SavedResults(out).save(result.get());
            } else if (saves) {
                new SavedResults(out).delete(workload);
            }
        }
        System.out.print(Markdown.targets(Row.of(workloads, results)));
        if (saves) {
            rebuildReport();
        }
        System.err.println(saves ? "The results are in " + out : "This was a trial, so nothing was saved.");
        return results.size() == workloads.size() ? 0 : 1;
    }

    private Optional<Result> run(Workload workload, String environment, Clusters clusters)
            throws IOException, InterruptedException, ExecutionException {
        System.err.println(workload.name() + ": " + workload.title());
        long startNs = System.nanoTime();
        try {
            moveTo(workload.load().destination(), clusters);
            Scores scores = workload.isBacklog()
                    ? BacklogRun.run(workload, clusters.current(), machine.launcher())
                    : WorkloadRun.run(workload, clusters.current(), machine.launcher());
            String disk = workload.usesDisk() ? " Files on " + machine.fileSystem() + "." : "";
            Result result = new Result(workload, environment + disk, scores);
            System.err.printf("  took %.0f s%n", (System.nanoTime() - startNs) / 1e9);
            System.out.print("\n" + Markdown.details(result));
            return Optional.of(result);
        } catch (InvalidRunException invalid) {
            System.err.println(workload.name() + " is invalid, and left out of the results: " + invalid.getMessage());
            return Optional.empty();
        }
    }

    /** Returns whether brokers were started, and so warmed up. */
    private boolean moveTo(Destination destination, Clusters clusters)
            throws IOException, InterruptedException, ExecutionException {
        boolean started = clusters.moveTo(destination);
        if (started) {
            double seconds = brokerWarmUp != null
                    ? brokerWarmUp
                    : (selection.isQuick() && !serve ? 3 : 10) * destination.kafkaBrokers();
            Launcher launcher = machine.launcher().withoutMoreJvmOptions();
            WorkloadRun.run(
                    Workloads.brokerWarmUp(destination, Math.round(seconds * 1000)), clusters.current(), launcher);
        }
        return started;
    }

    private Report rebuildReport() throws IOException {
        List<Workload> table = Workloads.named("table");
        Report rebuilt = new Report(table, new SavedResults(out).load(table));
        rebuilt.writeTo(out);
        return rebuilt;
    }
}
