package dev.waybill.bench.race;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.cluster.Cluster;
import dev.waybill.bench.cluster.Venues;
import dev.waybill.bench.plan.Contender;
import dev.waybill.bench.plan.Corpus;
import dev.waybill.bench.plan.Pace;
import dev.waybill.bench.plan.Schedule;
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

/** One workload's run: the contenders warm up, then take turns at one topic, and each turn is checked against it. */
public final class Race {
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

    private Race(Workload workload, Cluster cluster) {
        this.workload = workload;
        this.cluster = cluster;
        this.topic = "bench-" + Uuid.randomUuid();
    }

    /**
     * Runs the workload, telling standard error of each round.
     *
     * @throws InvalidRunException if any run cannot be trusted
     */
    public static Scores run(Workload workload, Venues venues, Launcher launcher)
            throws IOException, InterruptedException, ExecutionException {
        Workload.Load load = workload.load();
        if (venues.moveTo(load.venue())) {
            run(Workloads.brokerWarmUp(load.venue()), venues, launcher.withoutMoreJvmOptions());
        }
        Race race = new Race(workload, venues.current());
        race.cluster.createTopic(race.topic, load.partitions());
        Path corpus = Files.createTempFile("waybill-bench", ".corpus");
        try {
            Corpus.of(load.payload(), load.partitions()).write(corpus);
            for (Contender contender : workload.contenders()) {
                Contender connected = contender.with(venues.settings(load.venue(), contender.kind()));
                race.drivers.add(launcher.start(workload, connected, race.topic, corpus));
            }
            return race.rounds();
        } finally {
            Files.delete(corpus);
            race.finish();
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
            // So that a drift in the machine's speed does not always favour the same contender.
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
        Pace pace = workload.load().pace() == Pace.IDLE
                ? Pace.FLAT_OUT
                : workload.load().pace();
        Map<DriverProcess, Integer> quietPasses = new LinkedHashMap<>();
        for (DriverProcess driver : drivers) {
            if (driver.contender().isJava()) {
                quietPasses.put(driver, 0);
            } else {
                checkedRun(driver, pace, schedule.leadIn(), false);
            }
        }
        Duration turn = schedule.warmUp().dividedBy(WARM_UP_PASSES);
        int passes = 0;
        for (boolean warm = false; passes < WARM_UP_PASSES || (!warm && passes < MOST_PASSES); passes++) {
            for (Map.Entry<DriverProcess, Integer> each : quietPasses.entrySet()) {
                Reading reading = checkedRun(each.getKey(), pace, turn, false);
                boolean busy = schedule.rounds() > 0 && reading.compilingShare() > MUCH_COMPILING;
                each.setValue(busy && each.getValue() < QUIET_PASSES ? 0 : each.getValue() + 1);
            }
            warm = quietPasses.values().stream().allMatch(quiet -> quiet >= QUIET_PASSES);
        }
        long seconds = turn.multipliedBy(passes).toSeconds();
        System.err.printf("  warmed %s up for %d s%n", schedule.rounds() == 0 ? "the brokers" : "each JVM", seconds);
    }

    private Map<Figure, Double> measure(DriverProcess driver, int round)
            throws IOException, InterruptedException, ExecutionException {
        Pace pace = workload.load().pace();
        boolean weigh = workload.figures().contains(Figure.MEMORY);
        Reading leadIn = checkedRun(driver, pace, workload.schedule().leadIn(), weigh);
        Reading measured = checkedRun(driver, pace, workload.schedule().measured(), false);
        Map<Figure, Double> figures = measured.figures();
        figures.putAll(leadIn.weights());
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

    private Reading checkedRun(DriverProcess driver, Pace pace, Duration length, boolean weigh)
            throws IOException, InterruptedException, ExecutionException {
        Optional<Duration> cpuBefore = cluster.cpu();
        Reading reading = driver.run(pace, length, weigh);
        Optional<Duration> brokerCpu = cluster.cpu().flatMap(after -> cpuBefore.map(after::minus));
        long before = recordsInTopic;
        recordsInTopic = awaitRecords(before + reading.written());
        reading.check(driver.name(), recordsInTopic - before);
        return brokerCpu.map(reading::withBrokerCpu).orElse(reading);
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
