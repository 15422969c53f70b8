package dev.waybill.simulation.cluster;

import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Fetch;
import dev.waybill.internal.wire.ListOffsets;
import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.simulation.world.World;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** The cluster as a reader sees it, and what can keep a reader from seeing a batch. Only a spool reads. */
public final class Reading {
    /** The number of every record that another client writes. */
    public static final int FOREIGN_RECORD = -1;

    private final World world;
    private final Cluster cluster;
    private final Map<Log, Long> starts = new HashMap<>();
    private final Set<Log.Stored> compacted = new HashSet<>();
    private boolean denied;
    private int batchesRead;

    Reading(World world, Cluster cluster) {
        this.world = world;
        this.cluster = cluster;
    }

    /** Takes the Read right away. */
    public void deny() {
        denied = true;
    }

    public int batchesRead() {
        return batchesRead;
    }

    /** Has another client append to every partition. */
    public void appendForeignRecords() {
        for (Partition partition : cluster.partitions()) {
            if (partition.leader() != null) {
                partition.log.append(
                        new Batch(-1, (short) -1, -1, -1, false, 70, 0, List.of(FOREIGN_RECORD), List.of()));
                partition.replicate(false);
            }
        }
    }

    /** Hides the start of each log, as retention does. */
    public void trimLogs() {
        for (Partition partition : cluster.partitions()) {
            List<Log.Stored> committed = partition.committed();
            starts.merge(
                    partition.log, end(committed.subList(0, world.random().between(0, committed.size()))), Math::max);
        }
    }

    /** Hides some batches, as compaction does. */
    public void compactLogs() {
        cluster.partitions()
                .forEach(partition -> partition.committed().stream()
                        .filter(unused -> world.random().oneIn(2))
                        .forEach(compacted::add));
    }

    ListOffsets.Reply listOffsets(Broker broker, ListOffsets.Call call, int throttleMs) {
        Map<TopicPartition, ListOffsets.Result> results = new LinkedHashMap<>();
        for (TopicPartition name : call.partitions()) {
            Partition partition = cluster.partition(name);
            ErrorCode error = checkLeader(broker, partition);
            long offset = error != ErrorCode.NONE
                    ? -1
                    : call.which() == ListOffsets.LATEST ? end(partition.committed()) : start(partition);
            results.put(name, new ListOffsets.Result(error, offset));
        }
        return new ListOffsets.Reply(results, throttleMs);
    }

    Fetch.Reply fetch(Broker broker, Fetch.Call call, int throttleMs) {
        Partition partition = cluster.partition(call.partition());
        ErrorCode error = denied ? ErrorCode.TOPIC_AUTHORIZATION_FAILED : checkLeader(broker, partition);
        if (error == ErrorCode.NONE
                && (call.offset() < start(partition)
                        || call.offset() > end(partition.log.batches(Integer.MAX_VALUE)))) {
            error = ErrorCode.OFFSET_OUT_OF_RANGE;
        }
        if (error != ErrorCode.NONE || throttleMs > 0) {
            return new Fetch.Reply(error, -1, List.of(), throttleMs);
        }
        List<Fetch.BatchHeader> headers = partition.committed().stream()
                .filter(stored -> end(stored) > call.offset() && !compacted.contains(stored))
                .limit(world.random().pick(1, 3, 1_000))
                .map(stored -> new Fetch.BatchHeader(
                        stored.offset(),
                        end(stored),
                        new ProducerId(
                                stored.batch().producerId(), stored.batch().epoch()),
                        stored.batch().firstSequence()))
                .toList();
        batchesRead += headers.size();
        return new Fetch.Reply(error, end(partition.committed()), headers, throttleMs);
    }

    private static ErrorCode checkLeader(Broker broker, Partition partition) {
        if (partition == null) {
            return ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
        }
        return partition.leader() == broker ? ErrorCode.NONE : ErrorCode.NOT_LEADER_OR_FOLLOWER;
    }

    private long start(Partition partition) {
        return starts.getOrDefault(partition.log, 0L);
    }

    private static long end(List<Log.Stored> batches) {
        return batches.isEmpty() ? 0 : end(batches.get(batches.size() - 1));
    }

    private static long end(Log.Stored stored) {
        return stored.offset() + stored.batch().ids().size();
    }
}
