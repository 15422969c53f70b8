package dev.waybill.bench.plan;

import dev.waybill.bench.plan.ClientSpec.Kind;
import dev.waybill.bench.plan.Workload.Load;
import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Target;
import java.util.List;

/** The spool beside a producer that keeps nothing, and beside what people write by hand in its place. */
final class SpoolWorkloads {
    private static final ClientSpec SPOOL = ClientSpec.of("spool", Kind.SPOOL);
    private static final Load WAITING = Load.PLAIN.sent(SendPattern.ONE_AT_A_TIME);

    private SpoolWorkloads() {}

    static List<Workload> all() {
        return List.of(flatOut(), oneAtATime(), manyThreads(), backlog());
    }

    private static Workload flatOut() {
        ClientSpec tuned = ClientSpecs.forThroughput(Load.PLAIN.partitions()).stream()
                .filter(client -> client.kind() == Kind.KAFKA_PRODUCER)
                .findFirst()
                .orElseThrow();
        return new Workload(
                "spool-rate",
                "One thread, until all are in Kafka",
                Load.PLAIN,
                Schedule.USUAL,
                List.of(SPOOL, tuned),
                List.of(Figure.RATE, Figure.CPU, Figure.BROKER_CPU),
                List.of(new Target.AgainstClient(Figure.RATE, 1, tuned.name())));
    }

    private static Workload oneAtATime() {
        ClientSpec append = ClientSpec.of("append", Kind.SYNCED_FILE);
        return new Workload(
                "spool-wait",
                "Send and wait",
                WAITING,
                Schedule.LOW_RATE,
                List.of(SPOOL, append, ClientSpec.of("overwrite", Kind.SYNCED_FILE, "overwrite=true")),
                List.of(Figure.MEDIAN_LATENCY, Figure.P99_LATENCY, Figure.CPU),
                List.of(new Target.AgainstClient(Figure.MEDIAN_LATENCY, 1.3, append.name())));
    }

    private static Workload manyThreads() {
        ClientSpec sqlite = ClientSpec.of("sqlite", Kind.SQLITE);
        return new Workload(
                "spool-threads",
                "64 threads that each send and wait",
                WAITING.from(64),
                Schedule.USUAL,
                List.of(SPOOL, sqlite, ClientSpec.of("sqlite-grouped", Kind.SQLITE, "group.commits=true")),
                List.of(Figure.RATE, Figure.MEDIAN_LATENCY, Figure.CPU),
                List.of(new Target.AgainstClient(Figure.RATE, 10, sqlite.name())));
    }

    private static Workload backlog() {
        return new Workload(
                "spool-backlog",
                "A full 1 GiB spool on -Xmx64m",
                Load.PLAIN,
                new Schedule(0, 3, 0, 0),
                List.of(SPOOL),
                List.of(
                        Figure.BACKLOG,
                        Figure.FILL_RATE,
                        Figure.DRAIN_RATE,
                        Figure.START_IN_OUTAGE,
                        Figure.START_WHEN_FULL),
                List.of(
                        new Target.AtLeast(Figure.BACKLOG, 10),
                        new Target.Under(Figure.START_IN_OUTAGE, 1000),
                        new Target.Under(Figure.START_WHEN_FULL, 1000)));
    }
}
