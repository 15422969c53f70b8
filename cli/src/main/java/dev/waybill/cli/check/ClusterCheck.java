package dev.waybill.cli.check;

import dev.waybill.cli.schema.RegistryCheck;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/** One check, in the order in which a producer meets things. It stops at the first that bars the way. */
final class ClusterCheck {
    private final Target target;
    private final Map<String, String> registry;
    private final Findings findings = new Findings();

    ClusterCheck(Target target, Map<String, String> registry) {
        this.registry = registry;
        this.target = target;
    }

    Report run(@Nullable String topic) throws InterruptedException {
        ConnectivityCheck connectivity = new ConnectivityCheck(target, findings);
        List<Address> known = connectivity.lookUpServers();
        if (known.isEmpty()) {
            return report(topic, TopicCheck.Result.REFUSED);
        }
        Producer<byte[], byte[]> producer = target.newProducer();
        try {
            return report(
                    topic,
                    connectivity.connect(known)
                            ? askCluster(connectivity, producer, topic)
                            : TopicCheck.Result.REFUSED);
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private TopicCheck.Result askCluster(
            ConnectivityCheck connectivity, Producer<?, ?> producer, @Nullable String topic)
            throws InterruptedException {
        Admin admin = target.newAdmin();
        try {
            Brokers brokers = connectivity.describeBrokers(admin, producer, topic);
            if (brokers.answering().isEmpty()) {
                return TopicCheck.Result.REFUSED;
            }
            if (topic == null) {
                return TopicCheck.Result.withoutPartitions(brokers.allAnswer());
            }
            return new TopicCheck(target, admin, brokers, findings).run(topic);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private Report report(@Nullable String topic, TopicCheck.Result result) {
        boolean registryAnswers = !registry.containsKey("schema.registry.url") || askRegistry(topic);
        if (target.isTransactional()) {
            findings.advise(
                    "Rights on the transactional.id were not tested: that would fence a producer that uses it.");
        }
        return new Report(
                result.accepted() && registryAnswers,
                topic,
                target.acks(),
                result.minInSync(),
                findings.steps(),
                result.partitions(),
                findings.advice());
    }

    private boolean askRegistry(@Nullable String topic) {
        RegistryCheck check = RegistryCheck.run(registry, topic, target.timeout());
        String remedy = check.remedy();
        if (remedy == null) {
            findings.passed("registry", check.detail());
        } else {
            findings.failed("registry", check.detail(), remedy);
        }
        return remedy == null;
    }
}
