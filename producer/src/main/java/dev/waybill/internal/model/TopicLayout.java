package dev.waybill.internal.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.jspecify.annotations.Nullable;

/** An immutable picture of one topic: its partitions in order, and the cluster's brokers by id at the time. */
public record TopicLayout(
        String name,
        List<PartitionLayout> partitions,
        Map<Integer, Endpoint> brokers,
        @Nullable String clusterId) {

    public @Nullable Endpoint leaderOf(int partition) {
        return brokers.get(partitions.get(partition).leader());
    }

    /** The partitions in Kafka's vocabulary. */
    public List<PartitionInfo> describe() {
        List<PartitionInfo> described = new ArrayList<>(partitions.size());
        for (PartitionLayout partition : partitions) {
            described.add(new PartitionInfo(
                    name,
                    described.size(),
                    brokers.containsKey(partition.leader()) ? node(partition.leader()) : null,
                    nodes(partition.replicas()),
                    nodes(partition.inSync()),
                    nodes(partition.offline())));
        }
        return List.copyOf(described);
    }

    /** The live brokers in Kafka's vocabulary. */
    public List<Node> nodes() {
        return brokers.keySet().stream().map(this::node).toList();
    }

    private Node[] nodes(List<Integer> ids) {
        return ids.stream().map(this::node).toArray(Node[]::new);
    }

    private Node node(int id) {
        Endpoint broker = brokers.get(id);
        return broker == null ? new Node(id, "", -1) : new Node(id, broker.host(), broker.port(), broker.rack());
    }
}
