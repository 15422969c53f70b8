package dev.waybill.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.cli.shell.Output;
import dev.waybill.sandbox.Sandbox;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;

/** Shows the cluster as Kafka's own admin client and consumer find it. */
record ClusterView(Sandbox kafka, Output out) {
    void showSettings(String topic) throws ExecutionException, InterruptedException {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        var configs = kafka.admin().describeConfigs(List.of(resource)).all().get();
        String minimum =
                requireNonNull(configs.get(resource)).get("min.insync.replicas").value();
        out.println("   cluster   topic %s has %d replicas and min.insync.replicas=%s"
                .formatted(topic, partition(topic).replicas().size(), minimum));
    }

    void showReplicas(String topic, int awaitedInSync) throws ExecutionException, InterruptedException {
        TopicPartitionInfo partition;
        do {
            // The two questions may go to different brokers, and one can hear of a change a moment after another.
            kafka.awaitInSync(topic, awaitedInSync);
            partition = partition(topic);
        } while (partition.isr().size() != awaitedInSync);
        String inSync = partition.isr().stream().map(Node::idString).sorted().collect(joining(", "));
        out.println("   cluster   leader: " + partition.leader().id() + "; in sync: " + inSync);
    }

    /** Shows what is stored, and then fails unless it is what the step claims. */
    void showRecords(String topic, String... claimed) {
        List<String> stored = kafka.read(topic).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
        out.println("   consumer  reads %d %s: %s"
                .formatted(stored.size(), stored.size() == 1 ? "record" : "records", String.join(", ", stored)));
        if (!stored.equals(List.of(claimed))) {
            throw new IllegalStateException("the topic should hold " + String.join(", ", claimed));
        }
    }

    private TopicPartitionInfo partition(String topic) throws ExecutionException, InterruptedException {
        var topics =
                kafka.admin().describeTopics(List.of(topic)).allTopicNames().get();
        return requireNonNull(topics.get(topic)).partitions().get(0);
    }
}
