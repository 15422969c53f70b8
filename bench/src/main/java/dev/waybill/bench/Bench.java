package dev.waybill.bench;

import dev.waybill.bench.cluster.Clusters;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.report.Chart;
import dev.waybill.bench.report.Markdown;
import dev.waybill.bench.report.Result;
import dev.waybill.bench.run.InvalidRunException;
import dev.waybill.bench.run.Launcher;
import dev.waybill.bench.run.WorkloadRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.utils.internals.AppInfoParser;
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
    @Mixin
    private Selection selection = new Selection();

    @Option(
            names = {"-J", "--jvm-option"},
            paramLabel = "OPTION",
            description = "One more option for every Java client; {name} becomes WORKLOAD-CLIENT.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--out", paramLabel = "DIR", description = "Where results.md and results.svg go (bench/target).")
    private Path out = Path.of(System.getProperty("bench.target", "."));

    @SuppressWarnings("UnusedVariable") // The script acts on it; it is here to be accepted and listed.
    @Option(names = "--no-build", description = "Use what was built last time.")
    private boolean noBuild;

    @SuppressWarnings("UnusedVariable") // picocli acts on it.
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    private boolean help;

    @Option(names = "--librdkafka-driver", hidden = true)
    private @Nullable Path librdkafkaDriver;

    private Bench() {}

    public static void main(String[] args) {
        CommandLine command = new CommandLine(new Bench()).setAllowOptionsAsOptionParameters(true);
        command.getCommandSpec().usageMessage().footer(Selection.catalogue());
        System.exit(command.execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Launcher launcher = new Launcher(jvmOptions, Optional.ofNullable(librdkafkaDriver));
        List<Workload> workloads = selection.workloads(launcher::canStart);
        String setting = setting(launcher);
        System.out.print(setting);
        Files.createDirectories(out);
        List<Result> results = new ArrayList<>();
        try (Clusters clusters = new Clusters()) {
            for (Workload workload : workloads) {
                run(workload, clusters, launcher).ifPresent(results::add);
                save(setting, results);
            }
        }
        System.out.print(Markdown.targets(results));
        System.err.println("Wrote results.md and results.svg to " + out);
        return results.size() == workloads.size() ? 0 : 1;
    }

    private static Optional<Result> run(Workload workload, Clusters clusters, Launcher launcher)
            throws IOException, InterruptedException, ExecutionException {
        System.err.println(workload.name() + ": " + workload.title());
        try {
            Result result = new Result(workload, WorkloadRun.run(workload, clusters, launcher));
            System.out.print("\n" + Markdown.details(result));
            return Optional.of(result);
        } catch (InvalidRunException invalid) {
            System.err.println(workload.name() + " is invalid, and left out of the results: " + invalid.getMessage());
            return Optional.empty();
        }
    }

    /** Runs after each workload, so that an interrupted benchmark keeps what it had measured. */
    private void save(String setting, List<Result> results) throws IOException {
        StringBuilder page = new StringBuilder(setting).append(Markdown.targets(results));
        results.forEach(result -> page.append(Markdown.details(result)));
        Files.writeString(out.resolve("results.md"), page);
        Files.writeString(out.resolve("results.svg"), Chart.of(results));
    }

    private static String setting(Launcher launcher) throws IOException {
        return "%s cores, %s %s; Java %s with `%s`; Apache Kafka %s; %s.\n\n"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        System.getProperty("java.version"),
                        String.join(" ", launcher.jvmOptions()),
                        AppInfoParser.getVersion(),
                        launcher.librdkafkaVersion().map("librdkafka "::concat).orElse("without librdkafka"));
    }
}
