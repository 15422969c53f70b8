package dev.waybill.bench.plan;

import static dev.waybill.bench.plan.Workload.Load.PLAIN;
import static dev.waybill.bench.score.Figure.ALLOCATION;
import static dev.waybill.bench.score.Figure.BROKER_CPU;
import static dev.waybill.bench.score.Figure.CORE_SHARE;
import static dev.waybill.bench.score.Figure.CPU;
import static dev.waybill.bench.score.Figure.MEDIAN_LATENCY;
import static dev.waybill.bench.score.Figure.MEMORY;
import static dev.waybill.bench.score.Figure.MEMORY_AT_REST;
import static dev.waybill.bench.score.Figure.P99_LATENCY;
import static dev.waybill.bench.score.Figure.PRODUCER_CORE_SHARE;
import static dev.waybill.bench.score.Figure.RATE;

import dev.waybill.bench.plan.Workload.Load;
import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Every workload, with its targets. */
public final class Workloads {
    private static final List<Figure> THROUGHPUT = List.of(RATE, CPU, ALLOCATION, BROKER_CPU);
    private static final List<Figure> LATENCY = List.of(MEDIAN_LATENCY, P99_LATENCY, CPU, BROKER_CPU);

    private Workloads() {}

    /** The workloads under the names of their groups. */
    public static Map<String, List<Workload>> groups() {
        Map<String, List<Workload>> groups = new LinkedHashMap<>();
        groups.put("table", table());
        groups.put("scaling", scaling());
        groups.put("durability", durability());
        groups.put("endurance", List.of(idle(), soak()));
        return groups;
    }

    /** The group or the single workload of this name; empty if there is neither. */
    public static List<Workload> named(String name) {
        Stream<Workload> all = groups().values().stream().flatMap(List::stream);
        return groups().getOrDefault(
                        name, all.filter(each -> each.name().equals(name)).toList());
    }

    /** Unmeasured load for brokers that have just started. Small batches give their request path the most practice. */
    public static Workload brokerWarmUp(Destination destination) {
        Schedule once = Schedule.ofMillis(destination == Destination.THREE_BROKERS ? 45_000 : 12_000, 0, 0, 0);
        List<ClientSpec> clients = List.of(ClientSpecs.KAFKA_DEFAULTS);
        return new Workload("warm-up", "Broker warm-up", PLAIN.at(destination), once, clients, List.of(), List.of());
    }

    private static List<Workload> table() {
        Load replicated = PLAIN.at(Destination.THREE_BROKERS);
        return List.of(
                flatOut("one-thread", "One thread, flat out", PLAIN, rate(1.4), cpu(0.5), peers(ALLOCATION, 0.45)),
                flatOut("threads", "8 threads, one producer", PLAIN.from(8), rate(1.7), cpu(0.45)),
                flatOut("partitions", "256 partitions", PLAIN.over(256), rate(1.3), cpu(0.55)),
                zstd(),
                oneAtATime(),
                steady(),
                flatOut("tls", "TLS, one thread, flat out", PLAIN.at(Destination.ONE_BROKER_TLS), rate(1.2), cpu(0.7)),
                writer(),
                flatOut("replicated", "3 brokers, 3 replicas, 2 in sync at least", replicated, rate(1.2), cpu(0.5)));
    }

    private static Workload flatOut(String name, String title, Load load, Target... targets) {
        List<ClientSpec> clients = ClientSpecs.forThroughput(load.partitions());
        return new Workload(name, title, load, Schedule.USUAL, clients, THROUGHPUT, List.of(targets));
    }

    private static Workload zstd() {
        Workload plain = flatOut("zstd", "1 KiB JSON values, zstd", PLAIN.of(Payload.JSON), rate(1.1), cpu(0.9));
        // Level 3 is the Java producers' default.
        List<String> java = List.of("compression.type=zstd");
        List<String> c = List.of("compression.type=zstd", "compression.level=3");
        return plain.with(
                plain.schedule(),
                plain.clients().stream()
                        .map(each -> each.with(each.isJava() ? java : c))
                        .toList());
    }

    private static Workload oneAtATime() {
        Target median = against(ClientSpecs.KAFKA_TUNED, MEDIAN_LATENCY, 1.1);
        return latency("one-at-a-time", "send().get(), one at a time", SendPattern.ONE_AT_A_TIME, median);
    }

    private static Workload steady() {
        return latency(
                "steady",
                "Steady 20,000 records/s",
                SendPattern.STEADY,
                against(ClientSpecs.KAFKA_DEFAULTS, MEDIAN_LATENCY, 0.33),
                against(ClientSpecs.KAFKA_DEFAULTS, P99_LATENCY, 0.75),
                against(ClientSpecs.KAFKA_DEFAULTS, CPU, 1));
    }

    private static Workload latency(String name, String title, SendPattern pattern, Target... targets) {
        return new Workload(
                name,
                title,
                PLAIN.sent(pattern),
                Schedule.LOW_RATE,
                ClientSpecs.forLatency(),
                LATENCY,
                List.of(targets));
    }

    private static Workload writer() {
        List<ClientSpec> clients = List.of(ClientSpecs.WRITER, ClientSpecs.CEILING, ClientSpecs.CEILING_2);
        List<Target> targets = List.of(new Target.Under(ALLOCATION, 1), against(ClientSpecs.CEILING, RATE, 0.9));
        return new Workload("writer", "TopicWriter", PLAIN, Schedule.SETTLED, clients, THROUGHPUT, targets);
    }

    private static List<Workload> scaling() {
        return List.of(
                scaled("threads-1", "1 thread", PLAIN),
                scaled("threads-8", "8 threads", PLAIN.from(8)),
                scaled("threads-64", "64 threads", PLAIN.from(64)),
                scaled("partitions-10", "10 active partitions", PLAIN.over(10)),
                scaled("partitions-1000", "1,000 active partitions", PLAIN.over(1_000)),
                scaled(
                        "partitions-10000",
                        "10,000 active partitions, stub broker",
                        PLAIN.over(10_000).at(Destination.STUB_BROKER)),
                amongIdle(10),
                amongIdle(10_000));
    }

    /** Each record takes passes of the engine to itself, so any work for idle partitions would show in its cost. */
    private static Workload amongIdle(int partitions) {
        return new Workload(
                "busy-1-of-" + partitions,
                String.format(Locale.ROOT, "1 busy partition of %,d, one at a time, stub broker", partitions),
                PLAIN.over(partitions).at(Destination.STUB_BROKER).sent(SendPattern.ONE_PARTITION),
                Schedule.LOW_RATE,
                List.of(ClientSpecs.WAYBILL),
                List.of(CPU, MEDIAN_LATENCY),
                List.of());
    }

    private static Workload scaled(String name, String title, Load load) {
        List<ClientSpec> clients = ClientSpecs.forThroughput(load.partitions()).stream()
                .filter(each -> each.isOurs() || each.name().equals(ClientSpecs.KAFKA_TUNED.name()))
                .toList();
        return new Workload(name, title, load, Schedule.USUAL, clients, List.of(CPU, RATE, MEMORY), List.of());
    }

    private static List<Workload> durability() {
        Load load = PLAIN.at(Destination.THREE_BROKERS);
        List<ClientSpec> clients = ClientSpecs.forDurability();
        return List.of(
                new Workload(
                        "durability-rate",
                        "Guarantees on 3 brokers, flat out",
                        load,
                        Schedule.USUAL,
                        clients,
                        List.of(RATE, CPU, BROKER_CPU),
                        List.of()),
                new Workload(
                        "durability-latency",
                        "Guarantees on 3 brokers, one at a time",
                        load.sent(SendPattern.ONE_AT_A_TIME),
                        Schedule.USUAL,
                        clients,
                        List.of(MEDIAN_LATENCY, P99_LATENCY),
                        List.of()));
    }

    /** The JVM tells its CPU time in steps of 10 ms, so it takes a minute to resolve a few hundredths of a percent. */
    private static Workload idle() {
        return new Workload(
                "idle",
                "Idle after a burst to 256 partitions",
                PLAIN.over(256).sent(SendPattern.IDLE),
                Schedule.ofMillis(1_000, 2, 10_000, 60_000),
                List.of(ClientSpecs.WAYBILL, ClientSpecs.KAFKA_DEFAULTS),
                List.of(CORE_SHARE, PRODUCER_CORE_SHARE),
                List.of(new Target.Under(CORE_SHARE, 0.1)));
    }

    private static Workload soak() {
        return new Workload(
                "soak",
                "Flat out for a long time",
                PLAIN,
                Schedule.ofMillis(10_000, 20, 15_000, 15_000),
                List.of(ClientSpecs.WAYBILL),
                List.of(MEMORY_AT_REST, MEMORY, RATE, CPU),
                List.of(new Target.Flat(MEMORY_AT_REST, 2)));
    }

    private static Target rate(double atLeast) {
        return peers(RATE, atLeast);
    }

    private static Target cpu(double atMost) {
        return peers(CPU, atMost);
    }

    private static Target peers(Figure figure, double bound) {
        return new Target.Relative(figure, bound, ClientSpecs.PEERS);
    }

    private static Target against(ClientSpec baseline, Figure figure, double bound) {
        return new Target.Relative(figure, bound, List.of(baseline.name()));
    }
}
