package dev.waybill.internal.buffer;

import dev.waybill.internal.model.TopicLayout;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.jspecify.annotations.Nullable;

/** Calls the application's partitioner, with a {@link Cluster} that is built once for each change of metadata. */
public final class CustomPartitioner {
    private record View(long version, Cluster cluster) {}

    private final Partitioner partitioner;
    private final ProducerMetadata metadata;
    private volatile @Nullable View view;

    public CustomPartitioner(Partitioner partitioner, ProducerMetadata metadata) {
        this.partitioner = partitioner;
        this.metadata = metadata;
    }

    public int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes) {
        int partition = partitioner.partition(topic, key, keyBytes, value, valueBytes, cluster());
        if (partition < 0) {
            throw new IllegalArgumentException(
                    partitioner.getClass().getName() + " chose partition " + partition + ", which cannot be negative");
        }
        return partition;
    }

    private Cluster cluster() {
        long version = metadata.layoutVersion();
        View current = view;
        if (current == null || current.version() != version) {
            current = new View(version, describe(metadata.layouts()));
            view = current;
        }
        return current.cluster();
    }

    private static Cluster describe(List<TopicLayout> topics) {
        Set<Node> nodes = new LinkedHashSet<>();
        List<PartitionInfo> partitions = new ArrayList<>();
        String clusterId = null;
        for (TopicLayout topic : topics) {
            nodes.addAll(topic.nodes());
            partitions.addAll(topic.describe());
            clusterId = topic.clusterId();
        }
        return new Cluster(clusterId, nodes, partitions, Set.of(), Set.of());
    }
}
