package dev.waybill.bench.run;

import dev.waybill.bench.cluster.Cluster;
import dev.waybill.bench.driver.BacklogDriver.Step;
import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.SendPattern;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Scores;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Uuid;

/** Fills a spool during an outage, starts on it and drains it, each in a cold JVM with a small heap. */
public final class BacklogRun {
    private static final int HEAP_MIB = 64;
    private static final long STEP_LIMIT_MS = TimeUnit.MINUTES.toMillis(10);

    /** Nothing listens there. */
    private static final String OUTAGE = "bootstrap.servers=127.0.0.1:1";

    private final Workload workload;
    private final ClientSpec client;
    private final Launcher launcher;
    private final Scratch scratch;
    private final String topic = "bench-" + Uuid.randomUuid();

    private BacklogRun(Workload workload, ClientSpec client, Launcher launcher, Scratch scratch) {
        this.workload = workload;
        this.client = client;
        this.launcher = launcher;
        this.scratch = scratch;
    }

    /**
     * Runs the workload, telling standard error of each round.
     *
     * @throws InvalidRunException if a JVM fails, or the topic does not get exactly the records that were accepted
     */
    public static Scores run(Workload workload, Cluster cluster, Launcher launcher)
            throws IOException, InterruptedException, ExecutionException {
        Scores scores = new Scores();
        for (int round = 1; round <= workload.schedule().rounds(); round++) {
            for (ClientSpec client : workload.clients()) {
                try (Scratch scratch = Scratch.create(workload, launcher.disk())) {
                    Map<Figure, Double> figures = new BacklogRun(workload, client, launcher, scratch).round(cluster);
                    System.err.printf(
                            "  round %d  %-15s %s%n", round, client.name(), WorkloadRun.describe(workload, figures));
                    scores.add(client.name(), figures);
                }
            }
        }
        return scores;
    }

    private Map<Figure, Double> round(Cluster cluster) throws IOException, InterruptedException, ExecutionException {
        cluster.createTopic(topic, workload.load().partitions(), false);
        try {
            RunCounters fill = step(Step.FILL, List.of(OUTAGE, "max.block.ms=1000"));
            RunCounters start = step(Step.START, List.of(OUTAGE, "waybill.spool.max.bytes=" + (2L << 30)));
            RunCounters drain = step(
                    Step.START_AND_DRAIN, cluster.clientSettings(workload.load().destination(), client.kind()));
            long accepted = fill.written() + start.written() + drain.written();
            long stored = cluster.records(topic);
            if (stored != accepted) {
                throw new InvalidRunException(
                        "the spool accepted %d records, and the topic has %d".formatted(accepted, stored));
            }
            return new EnumMap<>(Map.of(
                    Figure.BACKLOG, fill.counter("payload_bytes") / (double) (HEAP_MIB << 20),
                    Figure.FILL_RATE, fill.written() * 1e9 / fill.counter("elapsed_ns"),
                    Figure.DRAIN_RATE, accepted * 1e9 / drain.counter("elapsed_ns"),
                    Figure.START_IN_OUTAGE, start.counter("first_ns") / 1e6,
                    Figure.START_WHEN_FULL, drain.counter("first_ns") / 1e6));
        } finally {
            cluster.deleteTopic(topic);
        }
    }

    private RunCounters step(Step step, List<String> settings) throws IOException, InterruptedException {
        DriverProcess driver = launcher.startStep(workload, client.with(settings), step, HEAP_MIB, topic, scratch);
        try {
            return driver.run(0, SendPattern.FLAT_OUT, STEP_LIMIT_MS, false);
        } finally {
            driver.stop();
        }
    }
}
