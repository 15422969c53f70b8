package dev.waybill.sandbox.internal.topics;

import static java.util.stream.Collectors.toMap;

import dev.waybill.sandbox.internal.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Makes topics, and waits for the cluster to catch up with them. */
public final class TopicAdmin implements AutoCloseable {
    private final String bootstrapServers;
    private @Nullable Admin admin;
    private boolean closed;

    public TopicAdmin(String bootstrapServers) {
        this.bootstrapServers = bootstrapServers;
    }

    /** Made on first use, since many sandboxes never need one. */
    public synchronized Admin admin() {
        if (closed) {
            throw new IllegalStateException("The sandbox is closed");
        }
        if (admin == null) {
            admin = Admin.create(ClientSettings.of(bootstrapServers, "sandbox-admin"));
        }
        return admin;
    }

    public void create(String name, int partitions, int replicas, Map<String, String> configs) {
        if (partitions < 1 || replicas < 1 || replicas > Short.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "A topic cannot have " + partitions + " partitions of " + replicas + " replicas");
        }
        get(admin().createTopics(List.of(new NewTopic(name, partitions, (short) replicas).configs(configs)))
                .all());

        // Only a partition's leader can tell its offsets.
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, partitions)
                .boxed()
                .collect(toMap(partition -> new TopicPartition(name, partition), partition -> OffsetSpec.latest()));
        Waits.until("the leaders of " + name + " serve it", () -> {
            try {
                return get(admin().listOffsets(ends).all()).size() == partitions;
            } catch (RetriableException notYet) {
                return false;
            }
        });
    }

    public int leader(String topic, int partition) {
        List<TopicPartitionInfo> partitions = await(
                topic,
                "partition " + partition + " of " + topic + " has a leader",
                all -> partition < all.size() && isLed(all.get(partition)));
        return partitions.get(partition).leader().id();
    }

    public void awaitInSync(String topic, int replicas) {
        await(
                topic,
                "each partition of " + topic + " has " + replicas + " in-sync replicas",
                all -> all.stream()
                        .allMatch(
                                partition -> isLed(partition) && partition.isr().size() == replicas));
    }

    /** A commit is answered before its markers are written, and consumers see it only after that. */
    void awaitDecidedTransactions() {
        Set<String> decided = decidedTransactions();
        Waits.until("the markers of " + decided + " are written", () -> {
            if (!decided.isEmpty()) {
                decided.retainAll(decidedTransactions());
            }
            return decided.isEmpty();
        });
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }

    private Set<String> decidedTransactions() {
        ListTransactionsOptions decided = new ListTransactionsOptions()
                .filterStates(List.of(TransactionState.PREPARE_COMMIT, TransactionState.PREPARE_ABORT));
        Set<String> ids = new HashSet<>();
        Waits.until("every broker has listed its transactions", () -> {
            try {
                get(admin().listTransactions(decided).all()).forEach(listing -> ids.add(listing.transactionalId()));
                return true;
            } catch (KafkaException e) {
                // Kafka's client fails this way, where it should retry, if a broker has only just come or gone.
                if (e instanceof RetriableException || e.getCause() instanceof IllegalArgumentException) {
                    return false;
                }
                throw e;
            }
        });
        return ids;
    }

    private List<TopicPartitionInfo> await(String topic, String what, Predicate<List<TopicPartitionInfo>> condition) {
        List<TopicPartitionInfo> seen = new ArrayList<>();
        Waits.until(what, () -> {
            try {
                seen.clear();
                get(admin().describeTopics(List.of(topic)).allTopicNames())
                        .forEach((name, description) -> seen.addAll(description.partitions()));
                return condition.test(seen);
            } catch (RetriableException notYet) {
                return false;
            }
        });
        return seen;
    }

    private static boolean isLed(TopicPartitionInfo partition) {
        return partition.leader() != null && partition.leader().id() >= 0;
    }

    private static <T> T get(KafkaFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        }
    }
}
