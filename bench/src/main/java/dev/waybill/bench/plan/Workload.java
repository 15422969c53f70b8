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
        List<Contender> contenders,
        List<Figure> figures,
        List<Target> targets) {

    /** What is sent, how, and where to. */
    public record Load(Venue venue, int partitions, Payload payload, int threads, Pace pace) {
        /** The load from which the others differ in one respect. */
        public static final Load PLAIN = new Load(Venue.ONE_BROKER, 12, Payload.LETTERS, 1, Pace.FLAT_OUT);

        Load at(Venue other) {
            return new Load(other, partitions, payload, threads, pace);
        }

        Load over(int otherPartitions) {
            return new Load(venue, otherPartitions, payload, threads, pace);
        }

        Load of(Payload other) {
            return new Load(venue, partitions, other, threads, pace);
        }

        Load from(int otherThreads) {
            return new Load(venue, partitions, payload, otherThreads, pace);
        }

        Load paced(Pace other) {
            return new Load(venue, partitions, payload, threads, other);
        }
    }

    /** Returns this workload as the command line has changed it. */
    public Workload with(Schedule otherSchedule, List<Contender> otherContenders) {
        return new Workload(name, title, load, otherSchedule, otherContenders, figures, targets);
    }

    /** The names of the other projects' producers. */
    public List<String> peers() {
        return contenders.stream()
                .filter(Contender::isPeer)
                .map(Contender::name)
                .toList();
    }
}
