package dev.waybill.bench.run;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.cluster.Cluster;
import dev.waybill.bench.cluster.Clusters;
import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Corpus;
import dev.waybill.bench.plan.Schedule;
import dev.waybill.bench.plan.SendPattern;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.plan.Workloads;
import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Uuid;

/** One workload's run: the clients warm up, then take turns at one topic, and each turn is checked against it. */
public final class WorkloadRun {
    /** Below {@code acks=all}, a record is acknowledged before the end offsets count it. */
    private static final long CATCH_UP_NS = TimeUnit.SECONDS.toNanos(30);

    private static final int WARM_UP_PASSES = 3;
    private static final int QUIET_PASSES = 2;
    private static final int MOST_PASSES = 15;
    private static final double MUCH_COMPILING = 0.05;

    private final Workload workload;
    private final Cluster cluster;
    private final String topic;
    private final List<DriverProcess> drivers = new ArrayList<>();
    private long recordsInTopic;

    private WorkloadRun(Workload workload, Cluster cluster) {
        this.workload = workload;
        this.cluster = cluster;
        this.topic = "bench-" + Uuid.randomUuid();
    }

    /**
     * Runs the workload, telling standard error of each round.
     *
     * @throws InvalidRunException if any run cannot be trusted
     */
    public static Scores run(Workload workload, Clusters clusters, Launcher launcher)
            throws IOException, InterruptedException, ExecutionException {
        Workload.Load load = workload.load();
        if (clusters.moveTo(load.destination())) {
            run(Workloads.brokerWarmUp(load.destination()), clusters, launcher.withoutMoreJvmOptions());
        }
        WorkloadRun run = new WorkloadRun(workload, clusters.current());
        run.cluster.createTopic(run.topic, load.partitions());
        Path corpus = Files.createTempFile("waybill-bench", ".corpus");
        try {
            Corpus.of(load.payload(), load.partitions()).write(corpus);
            for (ClientSpec client : workload.clients()) {
                ClientSpec connected = client.with(clusters.settings(load.destination(), client.kind()));
                run.drivers.add(launcher.start(workload, connected, run.topic, corpus));
            }
            return run.rounds();
        } finally {
            Files.delete(corpus);
            run.finish();
        }
    }

    private Scores rounds() throws IOException, InterruptedException, ExecutionException {
        Schedule schedule = workload.schedule();
        warmUp();
        Scores scores = new Scores();
        for (int round = 1; round <= schedule.rounds(); round++) {
            for (DriverProcess driver : drivers) {
                scores.add(driver.name(), measure(driver, round));
            }
            // So that a drift in the machine's speed does not always favour the same client.
            Collections.rotate(drivers, -1);
        }
        return scores;
    }

    /**
     * Goes in turns, as the rounds will, because a run's start and end and a long pause are new to the JIT compiler
     * too, and make it start over. On a machine that the load saturates, the compiler gets little time, so all go on
     * until each one's has been quiet.
     */
    private void warmUp() throws IOException, InterruptedException, ExecutionException {
        Schedule schedule = workload.schedule();
        SendPattern pattern = workload.load().pattern() == SendPattern.IDLE
                ? SendPattern.FLAT_OUT
                : workload.load().pattern();
        Map<DriverProcess, Integer> quietPasses = new LinkedHashMap<>();
        for (DriverProcess driver : drivers) {
            if (driver.client().isJava()) {
                quietPasses.put(driver, 0);
            } else {
                checkedRun(driver, pattern, schedule.leadIn(), false);
            }
        }
        Duration turn = schedule.warmUp().dividedBy(WARM_UP_PASSES);
        int passes = 0;
        for (boolean warm = false; passes < WARM_UP_PASSES || (!warm && passes < MOST_PASSES); passes++) {
            for (Map.Entry<DriverProcess, Integer> each : quietPasses.entrySet()) {
                RunCounters counters = checkedRun(each.getKey(), pattern, turn, false);
                boolean busy = schedule.rounds() > 0 && counters.compilingShare() > MUCH_COMPILING;
                each.setValue(busy && each.getValue() < QUIET_PASSES ? 0 : each.getValue() + 1);
            }
            warm = quietPasses.values().stream().allMatch(quiet -> quiet >= QUIET_PASSES);
        }
        long seconds = turn.multipliedBy(passes).toSeconds();
        System.err.printf("  warmed %s up for %d s%n", schedule.rounds() == 0 ? "the brokers" : "each JVM", seconds);
    }

    private Map<Figure, Double> measure(DriverProcess driver, int round)
            throws IOException, InterruptedException, ExecutionException {
        SendPattern pattern = workload.load().pattern();
        boolean withMemory = workload.figures().contains(Figure.MEMORY);
        RunCounters leadIn = checkedRun(driver, pattern, workload.schedule().leadIn(), withMemory);
        RunCounters measured = checkedRun(driver, pattern, workload.schedule().measured(), false);
        Map<Figure, Double> figures = measured.figures();
        figures.putAll(leadIn.memoryFigures());
        String compiling = measured.compilingShare() > MUCH_COMPILING
                ? "  (JIT compiler busy for %.0f%% of that CPU time)".formatted(100 * measured.compilingShare())
                : "";
        System.err.printf("  round %d  %-15s %s%s%n", round, driver.name(), describe(figures), compiling);
        return figures;
    }

    private String describe(Map<Figure, Double> figures) {
        return workload.figures().stream()
                .filter(figures::containsKey)
                .map(figure -> figure.title() + " " + Figure.format(figures.getOrDefault(figure, Double.NaN)))
                .collect(joining("; "));
    }

    private RunCounters checkedRun(DriverProcess driver, SendPattern pattern, Duration length, boolean withMemory)
            throws IOException, InterruptedException, ExecutionException {
        Optional<Duration> cpuBefore = cluster.cpu();
        RunCounters counters = driver.run(pattern, length, withMemory);
        Optional<Duration> brokerCpu = cluster.cpu().flatMap(after -> cpuBefore.map(after::minus));
        long before = recordsInTopic;
        recordsInTopic = awaitRecords(before + counters.written());
        counters.check(driver.name(), recordsInTopic - before);
        return brokerCpu.map(counters::withBrokerCpu).orElse(counters);
    }

    private long awaitRecords(long expected) throws InterruptedException, ExecutionException {
        long startNs = System.nanoTime();
        long records = cluster.records(topic);
        while (records < expected && System.nanoTime() - startNs < CATCH_UP_NS) {
            Thread.sleep(50);
            records = cluster.records(topic);
        }
        return records;
    }

    private void finish() throws IOException, InterruptedException, ExecutionException {
        for (DriverProcess driver : drivers) {
            driver.stop();
        }
        cluster.deleteTopic(topic);
    }
}
