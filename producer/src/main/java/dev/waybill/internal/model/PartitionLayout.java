package dev.waybill.internal.model;

import java.util.List;

/**
 * Who holds one partition, by broker id.
 *
 * @param leader negative if there is none
 * @param leaderEpoch negative if the broker gave none
 */
public record PartitionLayout(
        int leader, int leaderEpoch, List<Integer> replicas, List<Integer> inSync, List<Integer> offline) {

    public PartitionLayout withLeader(int newLeader, int newEpoch) {
        return new PartitionLayout(newLeader, newEpoch, replicas, inSync, offline);
    }
}
