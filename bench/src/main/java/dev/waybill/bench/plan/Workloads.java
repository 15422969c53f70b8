package dev.waybill.bench.plan;

import static dev.waybill.bench.plan.Workload.Load.PLAIN;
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
import dev.waybill.bench.score.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Every workload by its name, and those outside the published table. */
public final class Workloads {
    private Workloads() {}

    /** The workloads under the names of their groups. */
    public static Map<String, List<Workload>> groups() {
        Map<String, List<Workload>> groups = new LinkedHashMap<>();
        groups.put("table", MainWorkloads.all());
        groups.put("spool", SpoolWorkloads.all());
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
    public static Workload brokerWarmUp(Destination destination, long millis) {
        Load load = PLAIN.at(destination.kafkaBrokers() == 1 ? Destination.ONE_BROKER : destination);
        List<ClientSpec> clients = List.of(ClientSpecs.KAFKA_DEFAULTS);
        return new Workload(
                "warm-up", "Broker warm-up", load, new Schedule(millis, 0, 0, 0), clients, List.of(), List.of());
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
                new Schedule(15_000, 9, 400, 2_000),
                List.of(ClientSpecs.WAYBILL),
                List.of(CPU, MEDIAN_LATENCY),
                List.of());
    }

    private static Workload scaled(String name, String title, Load load) {
        List<ClientSpec> clients = ClientSpecs.forThroughput(load.partitions()).stream()
                .filter(each -> each.isOurs() || each.name().equals(ClientSpecs.KAFKA_TUNED.name()))
                .toList();
        return new Workload(
                "scaling-" + name, title, load, Schedule.LONG, clients, List.of(CPU, RATE, MEMORY), List.of());
    }

    private static List<Workload> durability() {
        Load load = PLAIN.at(Destination.THREE_BROKERS);
        List<ClientSpec> clients = ClientSpecs.forDurability();
        return List.of(
                new Workload(
                        "durability-rate",
                        "Guarantees on 3 brokers, flat out",
                        load,
                        Schedule.LONG,
                        clients,
                        List.of(RATE, CPU, BROKER_CPU),
                        List.of()),
                new Workload(
                        "durability-latency",
                        "Guarantees on 3 brokers, one at a time",
                        load.sent(SendPattern.ONE_AT_A_TIME),
                        Schedule.LONG,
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
                new Schedule(1_000, 2, 10_000, 60_000),
                List.of(ClientSpecs.WAYBILL, ClientSpecs.KAFKA_DEFAULTS),
                List.of(CORE_SHARE, PRODUCER_CORE_SHARE),
                List.of(new Target.Under(CORE_SHARE, 0.1)));
    }

    private static Workload soak() {
        return new Workload(
                "soak",
                "Flat out for a long time",
                PLAIN,
                new Schedule(10_000, 20, 15_000, 15_000),
                List.of(ClientSpecs.WAYBILL),
                List.of(MEMORY_AT_REST, MEMORY, RATE, CPU),
                List.of(new Target.Flat(MEMORY_AT_REST, 2)));
    }
}
