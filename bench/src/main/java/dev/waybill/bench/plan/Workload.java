package dev.waybill.bench.plan;

import dev.waybill.bench.score.Figure;
import dev.waybill.bench.score.Target;
import java.util.List;

/**
 * One comparison.
 *
 * @param figures what is reported; the first two are charted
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
    public record Load(Destination destination, int partitions, Payload payload, int threads, SendPattern pattern) {
        /** The load from which the others differ in one respect. */
        public static final Load PLAIN = new Load(Destination.ONE_BROKER, 12, Payload.LETTERS, 1, SendPattern.FLAT_OUT);

        Load at(Destination other) {
            return new Load(other, partitions, payload, threads, pattern);
        }

        Load over(int otherPartitions) {
            return new Load(destination, otherPartitions, payload, threads, pattern);
        }

        Load of(Payload other) {
            return new Load(destination, partitions, other, threads, pattern);
        }

        Load from(int otherThreads) {
            return new Load(destination, partitions, payload, otherThreads, pattern);
        }

        Load sent(SendPattern other) {
            return new Load(destination, partitions, payload, threads, other);
        }
    }

    /** Returns this workload as the command line has changed it. */
    public Workload with(Schedule otherSchedule, List<ClientSpec> otherClients) {
        return new Workload(name, title, load, otherSchedule, otherClients, figures, targets);
    }

    /** The names of the other projects' producers. */
    public List<String> peers() {
        return clients.stream().filter(ClientSpec::isPeer).map(ClientSpec::name).toList();
    }
}
