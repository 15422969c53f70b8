package dev.waybill.cli.check;

import dev.waybill.cli.check.Report.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic of acknowledgements: what a producer's and a topic's settings guarantee together.
 *
 * @param minInSync the topic's {@code min.insync.replicas}, if it could be read
 * @param lowersMinimum whether the brokers lower that minimum to the number of replicas, as those from 3.7 do
 * @param minCopies the producer's {@code waybill.min.copies}
 */
record Durability(Acks acks, @Nullable Integer minInSync, boolean lowersMinimum, int minCopies) {
    private static final String TOO_FEW_COPIES = "below waybill.min.copies";

    Partition judge(TopicPartitionInfo partition, Set<Integer> answering) {
        Node leader = partition.leader();
        Integer leaderId = leader == null || leader.id() < 0 ? null : leader.id();
        int replicas = partition.replicas().size();
        int inSync = partition.isr().size();
        String refusal;
        if (leaderId == null) {
            refusal = "no leader";
        } else if (!answering.contains(leaderId)) {
            refusal = "leader unreachable";
        } else {
            refusal = refusal(replicas, inSync);
        }
        Integer needed = neededInSync(replicas);
        Integer canFail = null;
        if (refusal != null) {
            canFail = 0;
        } else if (needed != null) {
            canFail = inSync - needed;
        }
        Integer copies = acks == Acks.NONE ? Integer.valueOf(0) : needed;
        return new Partition(partition.partition(), leaderId, replicas, inSync, copies, canFail, refusal);
    }

    /** Why a partition whose leader can be reached would still fail a write, if it would. */
    @Nullable
    String refusal(int replicas, int inSync) {
        Integer needed = neededInSync(replicas);
        if (needed != null && inSync < needed) {
            return "NOT_ENOUGH_REPLICAS";
        }
        return minCopies > (needed == null || acks == Acks.NONE ? 0 : needed) ? TOO_FEW_COPIES : null;
    }

    private @Nullable Integer neededInSync(int replicas) {
        if (acks != Acks.ALL) {
            return 1;
        }
        return minInSync != null && lowersMinimum ? Integer.valueOf(Math.min(minInSync, replicas)) : minInSync;
    }

    /** What to change, most urgent first. */
    List<String> advice(String topic, List<Partition> partitions) {
        List<String> advice = new ArrayList<>();
        long lagging = partitions.stream()
                .filter(partition -> partition.inSync() < partition.replicas() || partition.leader() == null)
                .count();
        if (lagging > 0) {
            advice.add("Bring back the brokers that are down or behind: %d of %d partitions are short of a replica."
                    .formatted(lagging, partitions.size()));
        }
        if (partitions.stream().anyMatch(partition -> TOO_FEW_COPIES.equals(partition.refusal()))) {
            advice.add("waybill.min.copies=%d needs acks=all, that many replicas, and min.insync.replicas=%d."
                    .formatted(minCopies, minCopies));
        }
        int replicas = partitions.stream().mapToInt(Partition::replicas).min().orElse(0);
        adviseOnAcks(replicas, advice);
        adviseOnReplicas(topic, replicas, advice);
        return advice;
    }

    private void adviseOnAcks(int replicas, List<String> advice) {
        if (acks == Acks.NONE) {
            advice.add("Set acks=all. With acks=0 nothing is acknowledged, so a lost record goes unnoticed.");
        } else if (acks == Acks.LEADER && replicas > 1) {
            advice.add("Set acks=all. With acks=1 a record is lost if its leader fails before it is copied, and"
                    + " min.insync.replicas does not guard it.");
        }
    }

    private void adviseOnReplicas(String topic, int replicas, List<String> advice) {
        if (minInSync != null && minInSync > replicas) {
            advice.add(
                    "min.insync.replicas=%d is above the replication factor of %d. %s"
                            .formatted(
                                    minInSync,
                                    replicas,
                                    lowersMinimum
                                            ? "These brokers silently lower it, so it guards less than it says."
                                            : "Brokers before 3.7 refuse every write with acks=all, and later ones silently lower it."));
        }
        if (replicas < 3) {
            advice.add("Give the topic 3 replicas and min.insync.replicas=2. With %s."
                    .formatted(
                            replicas == 1
                                    ? "one replica, its broker's failure stops writes and can lose records"
                                    : "two, one failed broker either stops writes or leaves a single copy"));
        } else if (minInSync != null && minInSync == 1) {
            advice.add("Set min.insync.replicas=2 on " + topic + ". At 1, a single copy can acknowledge a write.");
        } else if (minInSync != null && minInSync >= replicas) {
            advice.add("Set min.insync.replicas=%d on %s, or one failed broker stops writes with acks=all."
                    .formatted(replicas - 1, topic));
        }
    }
}
