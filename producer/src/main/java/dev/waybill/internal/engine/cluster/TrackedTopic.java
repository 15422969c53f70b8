package dev.waybill.internal.engine.cluster;

import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.model.PartitionLayout;
import dev.waybill.internal.support.IntrusiveList;
import dev.waybill.internal.wire.Metadata;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** The engine's knowledge of one topic, merged from brokers of which any may be stale. */
public final class TrackedTopic {
    final Topic topic;
    final TopicPublisher publisher;
    final TopicConfigCheck configCheck;

    /** Whether a broker that was allowed to create the topic has said that it does not exist. */
    boolean awaitsCreation;

    private final EngineContext context;

    private final IntrusiveList<Runnable> watchers = new IntrusiveList<>();
    private final List<PartitionLayout> partitions = new ArrayList<>();
    private Uuid id = Uuid.ZERO_UUID;
    private int generation;
    private @Nullable KafkaException refusal;
    private long lastUsedNs;

    TrackedTopic(EngineContext context, Topic topic, Runnable refresh) {
        this.context = context;
        this.topic = topic;
        this.publisher = new TopicPublisher(context, topic, refresh);
        this.configCheck = new TopicConfigCheck(context, publisher.buffers);
    }

    /** What a record for this partition waits for while the topic is not known to have it, to follow those words. */
    public String waitingFor(int partition) {
        return context.shared().metadata.waitingFor(topic, partition);
    }

    /** Zero if the brokers give none. */
    public Uuid id() {
        return id;
    }

    /** A number that changes when the topic is found to have been deleted and made again. */
    public int generation() {
        return generation;
    }

    /** Null if the topic is not known to have this partition. */
    public @Nullable PartitionLayout partition(int index) {
        return index < partitions.size() ? partitions.get(index) : null;
    }

    public TopicConfigCheck configCheck() {
        return configCheck;
    }

    /** Why nothing may be sent to this topic, or null. */
    public @Nullable KafkaException refusal() {
        return refusal != null ? refusal : configCheck.refusal();
    }

    /** Runs {@code watcher} after every change here. A topic that is watched counts as in use. */
    public void watch(IntrusiveList.Node<Runnable> watcher) {
        watchers.add(watcher);
    }

    public void unwatch(IntrusiveList.Node<Runnable> watcher) {
        watchers.remove(watcher);
    }

    void used() {
        lastUsedNs = context.now();
    }

    boolean isIdle() {
        return watchers.isEmpty() && isUnasked() && context.now() - lastUsedNs > maxIdleNs();
    }

    /** Whether no caller has lately waited for partitions that the topic lacks. */
    boolean isUnasked() {
        return publisher.isUnaskedFor(maxIdleNs());
    }

    private long maxIdleNs() {
        return context.settings().metadata().maxIdleNs();
    }

    boolean isKnown() {
        return !partitions.isEmpty();
    }

    List<PartitionLayout> partitions() {
        return List.copyOf(partitions);
    }

    /** Takes what is not older than what is known, and says whether any leader changed. */
    boolean merge(Metadata.Topic described) {
        if (!described.id().equals(Uuid.ZERO_UUID) && !described.id().equals(id)) {
            if (!id.equals(Uuid.ZERO_UUID)) {
                startOver();
            }
            id = described.id();
        }
        refusal = null;
        boolean changed =
                described.id().equals(Uuid.ZERO_UUID) && described.partitions().size() < partitions.size();
        if (changed) {
            // Without an id, a topic that was re-created with fewer partitions looks just like a stale reply.
            partitions.clear();
        }
        for (Metadata.Partition partition : described.partitions()) {
            PartitionLayout fresh = new PartitionLayout(
                    partition.leader(),
                    partition.leaderEpoch(),
                    partition.replicas(),
                    partition.isr(),
                    partition.offline());
            PartitionLayout known = partition(partition.index());
            if (known == null) {
                partitions.add(fresh);
                changed = true;
            } else if (fresh.leaderEpoch() < 0 || fresh.leaderEpoch() >= known.leaderEpoch()) {
                partitions.set(partition.index(), fresh);
                changed |= fresh.leader() != known.leader();
            }
        }
        return changed;
    }

    /** Takes a leader named in a produce reply, and says whether that is newer than the one known. */
    boolean hint(int index, int leader, int leaderEpoch) {
        PartitionLayout known = partition(index);
        boolean newer = known != null && leader >= 0 && leaderEpoch > known.leaderEpoch();
        if (known != null && newer) {
            partitions.set(index, known.withLeader(leader, leaderEpoch));
        }
        return newer;
    }

    /** It is another topic under the same name, whose leader epochs and settings owe nothing to the old one's. */
    void startOver() {
        generation++;
        partitions.clear();
        configCheck.reset();
    }

    /** Drops the partitions. The id stays, so that a topic that comes back can be told from a new one. */
    void clear(@Nullable KafkaException cause) {
        partitions.clear();
        refusal = cause;
    }

    void tellWatchers() {
        watchers.members().forEach(Runnable::run);
    }
}
