package dev.waybill.bench.plan;

import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One comparison.
 *
 * @param figures what is reported
 * @param targets what Waybill should achieve
 */
public record Workload(
        String name,
        String title,
        Load load,
        Schedule schedule,
        List<ClientSpec> clients,
        List<Figure> figures,
        List<Target> targets) {

    /** What is sent, how, and where to. */
    public record Load(
            Destination destination,
            int partitions,
            Payload payload,
            int threads,
            boolean virtualThreads,
            SendPattern pattern) {
        /** The load from which the others differ in one respect. */
        public static final Load PLAIN =
                new Load(Destination.ONE_BROKER, 12, Payload.LETTERS, 1, false, SendPattern.FLAT_OUT);

        Load at(Destination other) {
            return new Load(other, partitions, payload, threads, virtualThreads, pattern);
        }

        Load over(int otherPartitions) {
            return new Load(destination, otherPartitions, payload, threads, virtualThreads, pattern);
        }

        Load of(Payload other) {
            return new Load(destination, partitions, other, threads, virtualThreads, pattern);
        }

        Load from(int otherThreads) {
            return new Load(destination, partitions, payload, otherThreads, false, pattern);
        }

        Load fromVirtual(int otherThreads) {
            return new Load(destination, partitions, payload, otherThreads, true, pattern);
        }

        Load sent(SendPattern other) {
            return new Load(destination, partitions, payload, threads, virtualThreads, other);
        }
    }

    /** Returns this workload as the command line has changed it. */
    public Workload with(Schedule otherSchedule, List<ClientSpec> otherClients) {
        return new Workload(name, title, load, otherSchedule, otherClients, figures, targets);
    }

    /** Adds another build of each Waybill client, and the targets that the first does no worse than its other build. */
    public Workload withBaseline() {
        List<ClientSpec> baselines = clients.stream()
                .filter(ClientSpec::isOurs)
                .map(ClientSpec::asBaseline)
                .toList();
        List<ClientSpec> allClients = new ArrayList<>(clients);
        allClients.addAll(baselines);
        List<Target> allTargets = new ArrayList<>(targets);
        if (!baselines.isEmpty()) {
            // The relay's CPU is often too small to be counted, which leaves no ratio.
            figures.stream()
                    .filter(figure -> figure != Figure.RELAY_CPU)
                    .forEach(figure -> allTargets.add(
                            new Target.AgainstClient(figure, 1, baselines.get(0).name())));
        }
        return new Workload(name, title, load, schedule, List.copyOf(allClients), figures, List.copyOf(allTargets));
    }

    /** The clients that share each process. A Java peer's tunings share a JVM, and so one warm-up. */
    public List<List<ClientSpec>> clientsByProcess() {
        Map<String, List<ClientSpec>> processes = new LinkedHashMap<>();
        for (ClientSpec client : clients) {
            String process = client.isJava() && !client.isOurs() ? client.kind().name() : client.name();
            processes.computeIfAbsent(process, unused -> new ArrayList<>()).add(client);
        }
        return List.copyOf(processes.values());
    }

    /** Whether a round fills a spool and then drains it, where others send for a set time. */
    public boolean isBacklog() {
        return figures.contains(Figure.BACKLOG);
    }

    /** Whether its figures depend on the disk. */
    public boolean usesDisk() {
        return clients.stream().anyMatch(ClientSpec::usesDisk);
    }

    /** The names of the other projects' producers. */
    public List<String> peers() {
        return clients.stream().filter(ClientSpec::isPeer).map(ClientSpec::name).toList();
    }
}
