package dev.waybill.bench.run;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.cluster.Cluster;
import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Schedule;
import dev.waybill.bench.plan.SendPattern;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Scores;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Uuid;

/** One workload's run: the clients warm up, then take turns at one topic, and each turn is checked against it. */
public final class WorkloadRun {
    /** Below {@code acks=all}, a record is acknowledged before the end offsets count it. */
    private static final long CATCH_UP_NS = TimeUnit.SECONDS.toNanos(30);

    private static final int WARM_UP_PASSES = 5;
    private static final int MOST_PASSES = 7;
    private static final double MUCH_COMPILING = 0.1;

    /** One client, as a tuning in its process. */
    private record Tuning(DriverProcess driver, int index) {
        String name() {
            return driver.tunings().get(index).name();
        }
    }

    private final Workload workload;
    private final Cluster cluster;
    private final String topic;
    private final List<DriverProcess> drivers = new ArrayList<>();
    private final List<Tuning> clients = new ArrayList<>();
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
    public static Scores run(Workload workload, Cluster cluster, Launcher launcher)
            throws IOException, InterruptedException, ExecutionException {
        Workload.Load load = workload.load();
        WorkloadRun run = new WorkloadRun(workload, cluster);
        cluster.createTopic(run.topic, load.partitions(), workload.figures().contains(Figure.STORED));
        try (Scratch scratch = Scratch.create(workload, launcher.disk())) {
            try {
                run.startDrivers(launcher, scratch);
                run.warmUp();
                return run.rounds();
            } finally {
                run.finish();
            }
        }
    }

    private void startDrivers(Launcher launcher, Scratch scratch) throws IOException {
        for (List<ClientSpec> tunings : workload.clientsByProcess()) {
            List<ClientSpec> connected = tunings.stream()
                    .map(client ->
                            client.with(cluster.clientSettings(workload.load().destination(), client.kind())))
                    .toList();
            DriverProcess driver = launcher.start(workload, connected, topic, scratch);
            drivers.add(driver);
            for (int index = 0; index < tunings.size(); index++) {
                clients.add(new Tuning(driver, index));
            }
        }
    }

    /**
     * Goes in turns, as the rounds will, because a run's start and end and a long pause are new to the JIT compiler
     * too. Every JVM gets the same turns, whatever the number of its tunings. Under load a compiler gets little time,
     * so after each pass they may all finish their work.
     */
    private void warmUp() throws IOException, InterruptedException, ExecutionException {
        Schedule schedule = workload.schedule();
        SendPattern pattern = workload.load().pattern() == SendPattern.IDLE
                ? SendPattern.FLAT_OUT
                : workload.load().pattern();
        long turnMs = schedule.warmUpMs() / WARM_UP_PASSES;
        int passes = 0;
        for (boolean busy = false; passes < WARM_UP_PASSES || (busy && passes < MOST_PASSES); passes++) {
            busy = false;
            for (DriverProcess driver : drivers) {
                if (driver.isJava() || passes == 0) {
                    Tuning client = new Tuning(driver, passes % driver.tunings().size());
                    RunCounters turn =
                            checkedRun(client, pattern, driver.isJava() ? turnMs : schedule.leadInMs(), false);
                    busy |= schedule.rounds() > 0 && turn.compilingShare() > MUCH_COMPILING;
                }
            }
            DriverProcess.awaitIdle(drivers, schedule.rounds() > 0 ? turnMs : 0);
        }
        String warmed = schedule.rounds() == 0 ? "the brokers" : "each JVM";
        System.err.printf("  warmed %s up for %.1f s%n", warmed, turnMs * passes / 1e3);
    }

    private Scores rounds() throws IOException, InterruptedException, ExecutionException {
        Scores scores = new Scores();
        for (int round = 1; round <= workload.schedule().rounds(); round++) {
            for (Tuning client : clients) {
                scores.add(client.name(), measure(client, round));
            }
            // So that a drift in the machine's speed does not always favour the same client.
            Collections.rotate(clients, -1);
        }
        return scores;
    }

    private Map<Figure, Double> measure(Tuning client, int round)
            throws IOException, InterruptedException, ExecutionException {
        SendPattern pattern = workload.load().pattern();
        boolean withMemory = workload.figures().contains(Figure.MEMORY);
        RunCounters leadIn = checkedRun(client, pattern, workload.schedule().leadInMs(), withMemory);
        RunCounters measured = checkedRun(client, pattern, workload.schedule().measuredMs(), false);
        Map<Figure, Double> figures = measured.figures();
        figures.putAll(leadIn.memoryFigures());
        String compiling = measured.compilingShare() > MUCH_COMPILING
                ? "  (JIT compiler busy for %.0f%% of that CPU time)".formatted(100 * measured.compilingShare())
                : "";
        System.err.printf("  round %d  %-15s %s%s%n", round, client.name(), describe(workload, figures), compiling);
        return figures;
    }

    static String describe(Workload workload, Map<Figure, Double> figures) {
        return workload.figures().stream()
                .filter(figures::containsKey)
                .map(figure -> figure.title() + " " + Figure.format(figures.getOrDefault(figure, Double.NaN)))
                .collect(joining("; "));
    }

    private RunCounters checkedRun(Tuning client, SendPattern pattern, long millis, boolean withMemory)
            throws IOException, InterruptedException, ExecutionException {
        Map<String, Long> clusterBefore = cluster.counters(topic);
        RunCounters counters = client.driver
                .run(client.index, pattern, millis, withMemory)
                .withGrowth(clusterBefore, cluster.counters(topic));
        if (!client.driver.tunings().get(client.index).reachesKafka()) {
            counters.check(client.name(), counters.counter("stored"));
            return counters;
        }
        long before = recordsInTopic;
        recordsInTopic = awaitRecords(before + counters.written());
        counters.check(client.name(), recordsInTopic - before);
        return counters;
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
