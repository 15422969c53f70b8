package dev.waybill.bench.plan;

import static dev.waybill.bench.plan.Destination.HELD_REPLIES;
import static dev.waybill.bench.plan.Destination.ROUND_TRIP;
import static dev.waybill.bench.plan.Workload.Load.PLAIN;
import static dev.waybill.bench.score.Figure.ALLOCATION;
import static dev.waybill.bench.score.Figure.BROKER_CPU;
import static dev.waybill.bench.score.Figure.CPU;
import static dev.waybill.bench.score.Figure.MEDIAN_LATENCY;
import static dev.waybill.bench.score.Figure.P99_LATENCY;
import static dev.waybill.bench.score.Figure.RATE;
import static dev.waybill.bench.score.Figure.RELAY_CPU;
import static dev.waybill.bench.score.Figure.STORED;

import dev.waybill.bench.plan.Workload.Load;
import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Target;
import java.util.List;
import java.util.stream.Stream;

/** The workloads of the published table, with their targets. Those that share a cluster stand together. */
final class MainWorkloads {
    private static final List<Figure> THROUGHPUT = List.of(RATE, CPU, ALLOCATION, BROKER_CPU);
    private static final List<Figure> LATENCY = List.of(MEDIAN_LATENCY, P99_LATENCY, CPU, BROKER_CPU);
    private static final Load STEADY = PLAIN.sent(SendPattern.STEADY);

    private MainWorkloads() {}

    static List<Workload> all() {
        return Stream.of(onLoopback(), lightLoads(), acrossADelay(), manyPartitions(), List.of(replicated()))
                .flatMap(List::stream)
                .toList();
    }

    private static List<Workload> onLoopback() {
        return List.of(
                flatOut("one-thread", "One thread", PLAIN, rate(1.7), cpu(0.33), peers(ALLOCATION, 0.45)),
                flatOut("threads-8", "8 threads", PLAIN.from(8), rate(2), cpu(0.33)),
                flatOut("threads-64", "64 threads", PLAIN.from(64), rate(2), cpu(0.33)),
                new Workload(
                        "virtual-threads",
                        "10,000 virtual threads that each send and wait",
                        PLAIN.fromVirtual(10_000).sent(SendPattern.ONE_AT_A_TIME),
                        Schedule.USUAL,
                        ClientSpecs.forVirtualThreads(),
                        List.of(RATE, CPU, MEDIAN_LATENCY, P99_LATENCY),
                        List.of(rate(1.5))),
                new Workload(
                        "zstd",
                        "1 KiB JSON values, zstd",
                        PLAIN.of(Payload.JSON),
                        Schedule.USUAL,
                        ClientSpecs.forZstd(),
                        List.of(RATE, CPU, STORED, BROKER_CPU),
                        List.of(rate(1.2), cpu(0.9), peers(STORED, 1))),
                flatOut("tls", "TLS", PLAIN.at(Destination.ONE_BROKER_TLS), rate(1.2), cpu(0.7)),
                new Workload(
                        "writer",
                        "TopicWriter",
                        PLAIN,
                        Schedule.SETTLED,
                        List.of(ClientSpecs.WRITER, ClientSpecs.CEILING, ClientSpecs.CEILING_2),
                        THROUGHPUT,
                        List.of(
                                new Target.Under(ALLOCATION, 1),
                                against(ClientSpecs.CEILING, RATE, 0.9),
                                against(ClientSpecs.CEILING_2, RATE, 0.9))));
    }

    private static List<Workload> lightLoads() {
        return List.of(
                new Workload(
                        "one-at-a-time",
                        "send().get(), one at a time",
                        PLAIN.sent(SendPattern.ONE_AT_A_TIME),
                        Schedule.LOW_RATE,
                        ClientSpecs.forOneAtATime(),
                        LATENCY,
                        List.of(against(ClientSpecs.KAFKA_TUNED, MEDIAN_LATENCY, 1.1))),
                new Workload(
                        "steady",
                        "20,000 records/s",
                        STEADY,
                        Schedule.LOW_RATE,
                        ClientSpecs.forSteadyLoad(),
                        LATENCY,
                        List.of(
                                against(ClientSpecs.KAFKA_DEFAULTS, MEDIAN_LATENCY, 0.33),
                                against(ClientSpecs.KAFKA_DEFAULTS, P99_LATENCY, 0.75),
                                against(ClientSpecs.KAFKA_DEFAULTS, CPU, 1))));
    }

    private static List<Workload> acrossADelay() {
        String roundTrip = Destination.ROUND_TRIP_MS + " ms round trip";
        String held = "held " + Destination.HOLD_MS + " ms";
        return List.of(
                delayed("round-trip", roundTrip, PLAIN.at(ROUND_TRIP), ClientSpecs.forRoundTrip(), rate(1.7)),
                delayed(
                        "round-trip-1",
                        roundTrip + ", one partition",
                        PLAIN.at(ROUND_TRIP).over(1),
                        ClientSpecs.forRoundTripToOnePartition(),
                        rate(0.97)),
                delayed("held", "Replies " + held, PLAIN.at(HELD_REPLIES), ClientSpecs.forHeldReplies(), rate(1.4)),
                delayed(
                        "steady-round-trip",
                        "20,000 records/s, " + roundTrip,
                        STEADY.at(ROUND_TRIP),
                        ClientSpecs.forSteadyLoad(),
                        peers(MEDIAN_LATENCY, 0.95),
                        peers(P99_LATENCY, 1)),
                delayed(
                        "steady-held",
                        "20,000 records/s, replies " + held,
                        STEADY.at(HELD_REPLIES),
                        ClientSpecs.forSteadyLoadWithHeldReplies(),
                        peers(MEDIAN_LATENCY, 0.5),
                        peers(P99_LATENCY, 0.6),
                        against(ClientSpecs.KAFKA_DEFAULTS, MEDIAN_LATENCY, 0.5),
                        against(ClientSpecs.KAFKA_DEFAULTS, P99_LATENCY, 0.6)));
    }

    /** The last two are both on the stub broker, so that only the number of partitions differs between them. */
    private static List<Workload> manyPartitions() {
        Workload thousand = onStub("stub-1000", "1,000 partitions, stub broker", 1_000);
        Target growth = new Target.AgainstWorkload(CPU, 2, thousand.name(), "at 1,000 partitions");
        return List.of(
                flatOut("partitions-256", "256 partitions", PLAIN.over(256), rate(1.3), cpu(0.55)),
                flatOut("partitions-1000", "1,000 partitions", PLAIN.over(1_000), rate(1.5), cpu(0.45)),
                thousand,
                onStub("stub-10000", "10,000 partitions, stub broker", 10_000, growth));
    }

    private static Workload replicated() {
        return new Workload(
                "replicated",
                "3 brokers, 3 replicas, 2 in sync at least",
                PLAIN.at(Destination.THREE_BROKERS),
                Schedule.USUAL,
                ClientSpecs.forReplicas(),
                THROUGHPUT,
                List.of(rate(1.2), cpu(0.5)));
    }

    private static Workload flatOut(String name, String title, Load load, Target... targets) {
        Schedule schedule = load.partitions() < 1_000 ? Schedule.USUAL : Schedule.MANY_PARTITIONS;
        List<ClientSpec> clients = ClientSpecs.forThroughput(load.partitions());
        return new Workload(name, title, load, schedule, clients, THROUGHPUT, List.of(targets));
    }

    private static Workload delayed(String name, String title, Load load, List<ClientSpec> clients, Target... targets) {
        List<Figure> figures =
                load.pattern() == SendPattern.STEADY ? LATENCY : List.of(RATE, CPU, BROKER_CPU, RELAY_CPU);
        return new Workload(name, title, load, Schedule.DELAYED, clients, figures, List.of(targets));
    }

    private static Workload onStub(String name, String title, int partitions, Target... targets) {
        return new Workload(
                name,
                title,
                PLAIN.over(partitions).at(Destination.STUB_BROKER),
                Schedule.MANY_PARTITIONS,
                List.of(ClientSpecs.WAYBILL),
                List.of(CPU, RATE),
                List.of(targets));
    }

    private static Target rate(double atLeast) {
        return peers(RATE, atLeast);
    }

    private static Target cpu(double atMost) {
        return peers(CPU, atMost);
    }

    private static Target peers(Figure figure, double bound) {
        return new Target.AgainstBestPeer(figure, bound);
    }

    private static Target against(ClientSpec baseline, Figure figure, double bound) {
        return new Target.AgainstClient(figure, bound, baseline.name());
    }
}
