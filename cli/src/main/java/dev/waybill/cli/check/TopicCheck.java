package dev.waybill.cli.check;

import dev.waybill.cli.check.Report.Partition;
import dev.waybill.cli.shell.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks the cluster about one topic: that it exists, may be written, and has enough replicas in sync. */
final class TopicCheck {
    record Result(boolean accepted, @Nullable Integer minInSync, List<Partition> partitions) {
        static final Result REFUSED = withoutPartitions(false);

        static Result withoutPartitions(boolean accepted) {
            return new Result(accepted, null, List.of());
        }
    }

    private static final String STEP = "topic";
    private static final int FIRST_METADATA_VERSION_OF_3_7 = 15;

    private final Target target;
    private final Admin admin;
    private final Brokers brokers;
    private final Findings findings;

    TopicCheck(Target target, Admin admin, Brokers brokers, Findings findings) {
        this.target = target;
        this.admin = admin;
        this.brokers = brokers;
        this.findings = findings;
    }

    Result run(String topic) throws InterruptedException {
        try {
            var options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
            var described = admin.describeTopics(List.of(topic), options).allTopicNames();
            return judge(described.get().values().iterator().next());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Result.withoutPartitions(wouldBeCreated(topic));
            }
            boolean forbidden = e.getCause() instanceof AuthorizationException;
            findings.failed(STEP, Text.describe(e), forbidden ? grantWrite(topic) : "Check the topic's name.");
            return Result.REFUSED;
        }
    }

    private Result judge(TopicDescription topic) throws InterruptedException {
        boolean permitted = mayWrite(topic);
        Integer minInSync = minInSync(topic.name());
        Durability durability = new Durability(target.acks(), minInSync, lowersMinimum(), target.minCopies());
        List<Partition> partitions = topic.partitions().stream()
                .map(partition -> durability.judge(partition, brokers.answering()))
                .toList();
        durability.advice(topic.name(), partitions).forEach(findings::advise);
        boolean accepted = permitted && partitions.stream().allMatch(partition -> partition.refusal() == null);
        return new Result(accepted, minInSync, partitions);
    }

    private boolean mayWrite(TopicDescription topic) {
        Set<AclOperation> rights = topic.authorizedOperations();
        if (topic.isInternal()) {
            findings.failed(STEP, topic.name() + " is Kafka's own", "Only brokers write to it. Choose another topic.");
            return false;
        }
        if (rights != null && !rights.contains(AclOperation.WRITE)) {
            findings.failed(
                    STEP, topic.name() + " exists, but this user may not write to it", grantWrite(topic.name()));
            return false;
        }
        findings.passed(STEP, topic.name() + (rights == null ? " exists" : " exists and may be written"));
        return true;
    }

    private static String grantWrite(String topic) {
        return "Grant this user Write on topic " + topic + ".";
    }

    private @Nullable Integer minInSync(String topic) throws InterruptedException {
        try {
            Map<String, String> settings = Configs.read(admin, new ConfigResource(ConfigResource.Type.TOPIC, topic));
            if (settings.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "").contains("compact")) {
                findings.advise("The topic is compacted, so give every record a key: one without is refused.");
            }
            String minimum = settings.get(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG);
            return minimum == null ? null : Integer.valueOf(minimum);
        } catch (ExecutionException e) {
            findings.failed(
                    "settings",
                    Text.describe(e),
                    "Grant this user DescribeConfigs on topic " + topic + ", so that min.insync.replicas can be read.");
            return null;
        }
    }

    /** Brokers do not tell their release, but those in KRaft mode tell the highest metadata version that they know. */
    private boolean lowersMinimum() throws InterruptedException {
        try {
            var known = admin.describeFeatures()
                    .featureMetadata()
                    .get()
                    .supportedFeatures()
                    .get("metadata.version");
            return known != null && known.maxVersion() >= FIRST_METADATA_VERSION_OF_3_7;
        } catch (ExecutionException e) {
            return false;
        }
    }

    private boolean wouldBeCreated(String topic) throws InterruptedException {
        String missing = topic + " does not exist";
        String create = "Create the topic, or correct its name.";
        if (!target.mayCreateTopics() || !"true".equals(brokers.settings().get("auto.create.topics.enable"))) {
            findings.failed(STEP, missing, create);
            return false;
        }
        try {
            var onlyAsking = new CreateTopicsOptions().validateOnly(true);
            var withDefaults = new NewTopic(topic, Optional.empty(), Optional.empty());
            var answer = admin.createTopics(List.of(withDefaults), onlyAsking);
            int replicas = answer.replicationFactor(topic).get();
            int minimum = Integer.parseInt(brokers.settings().getOrDefault("min.insync.replicas", "1"));
            String refusal = new Durability(target.acks(), minimum, lowersMinimum(), target.minCopies())
                    .refusal(replicas, replicas);
            if (refusal != null) {
                findings.failed(STEP, missing + ", and with the broker's defaults: " + refusal, create);
                return false;
            }
            findings.passed(STEP, missing + "; the first write would create it, with replication factor " + replicas);
            findings.advise("Check the topic's name, and create it yourself to choose its partitions and replicas.");
            return brokers.allAnswer();
        } catch (ExecutionException e) {
            findings.failed(STEP, missing + " and cannot be created: " + Text.describe(e), create);
            return false;
        }
    }
}
