package dev.waybill.simulation.cluster;

import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.simulation.world.SeededRandom;
import dev.waybill.simulation.world.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** One life of a topic. Deleting and creating it again gives another, with a new id and empty logs. */
public final class Topic {
    final Uuid id;
    final List<Partition> partitions = new ArrayList<>();

    private final World world;
    private final Cluster cluster;
    private final String name;
    private final boolean recreated;
    private final int replicationFactor;
    private final int minInSync;
    private int maxBatchBytes;

    Topic(World world, Cluster cluster, String name, boolean recreated) {
        this.world = world;
        this.cluster = cluster;
        this.name = name;
        this.recreated = recreated;
        SeededRandom random = world.random();
        id = new Uuid(random.seed(), random.seed());
        replicationFactor = Math.min(cluster.brokers().size(), random.pick(1, 2, 3, 3));
        minInSync = Math.min(replicationFactor, random.between(1, 2));
        ScriptedBroker script = cluster.script;
        maxBatchBytes = script != null ? script.maxMessageBytes : random.pick(700, 3_000, 1_048_588, 1_048_588);
        addPartitions(script != null ? script.partitions : random.pick(1, 1, 2, 4));
    }

    public int partitionCount() {
        return partitions.size();
    }

    public int minInSync() {
        return minInSync;
    }

    public int maxBatchBytes() {
        return maxBatchBytes;
    }

    void lowerSizeLimit() {
        maxBatchBytes = Math.min(maxBatchBytes, 700);
    }

    void addPartitions(int count) {
        for (int i = 0; i < count; i++) {
            List<Broker> brokers = new ArrayList<>(cluster.brokers());
            Collections.rotate(brokers, world.random().between(0, brokers.size()));
            Log log = cluster.newLog(new TopicPartition(name, partitions.size()), recreated);
            int leaderEpoch = recreated ? 0 : world.random().between(0, 9);
            partitions.add(new Partition(world, this, log, brokers.subList(0, replicationFactor), leaderEpoch));
        }
    }

    Metadata.Topic describe() {
        return new Metadata.Topic(
                name,
                cluster.release.hasTopicIds() ? id : Uuid.ZERO_UUID,
                ErrorCode.NONE,
                partitions.stream()
                        .map(partition -> partition.describe(cluster.release.hasTopicIds()))
                        .toList());
    }

    Map<String, String> settings() {
        return Map.of(
                "min.insync.replicas",
                Integer.toString(minInSync),
                "max.message.bytes",
                Integer.toString(maxBatchBytes));
    }

    @Override
    public String toString() {
        return "%s: %d partitions, %d replicas, at least %d in sync, batches up to %d bytes"
                .formatted(name, partitions.size(), replicationFactor, minInSync, maxBatchBytes);
    }
}
