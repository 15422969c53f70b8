package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The callers' view of the cluster's metadata, and their wait for it. The engine publishes; any thread reads. */
public final class ProducerMetadata {
    private final Settings.Delivery delivery;
    private final Clock clock;
    private final SendState sendState;
    private final Mailbox mailbox;
    private final ProducerListener listener;
    private final Map<String, Topic> topics = new ConcurrentHashMap<>();
    private final Map<String, TopicLayout> keptLayouts = new ConcurrentHashMap<>();
    private final AtomicLong layoutVersion = new AtomicLong();
    private volatile @Nullable String clusterTrouble;

    ProducerMetadata(
            Settings.Delivery delivery, Clock clock, SendState sendState, Mailbox mailbox, ProducerListener listener) {
        this.delivery = delivery;
        this.clock = clock;
        this.sendState = sendState;
        this.mailbox = mailbox;
        this.listener = listener;
    }

    /** The routing if it is known and has this partition, else null. It asks for nothing. */
    public @Nullable Routing routing(String name, int partition) {
        Topic topic = topics.get(name);
        return topic == null ? null : topic.routing(partition);
    }

    /** Whether {@link #layouts} has the topic. */
    public boolean isKnown(String name) {
        Topic topic = topics.get(name);
        return (topic != null && topic.status().layout() != null) || keptLayouts.containsKey(name);
    }

    /** The topic of this name. Only the engine drops one again, so it must hear of each that is made here. */
    public Topic topic(String name) {
        Topic topic = topics.get(name);
        if (topic == null || topic.isDropped()) {
            Topic fresh = new Topic(name);
            topic = topics.merge(name, fresh, (known, unused) -> known.isDropped() ? fresh : known);
            mailbox.topicWanted(topic, Routing.ANY_PARTITION, clock.nanos());
        }
        return topic;
    }

    /** The routing for a record, after waiting as long as {@code send} may. */
    public Routing awaitRouting(String name, int partition, long entryNs) {
        Routing routing = routing(name, partition);
        return routing != null ? routing : await(name, partition, entryNs, delivery.sendWaitNs());
    }

    /** The topic's partitions, after waiting up to {@code max.block.ms}. Asking keeps the topic's metadata fresh. */
    public List<PartitionInfo> partitionsFor(String name) {
        return await(name, Routing.ANY_PARTITION, clock.nanos(), delivery.maxBlockNs())
                .layout()
                .describe();
    }

    private Routing await(String name, int partition, long entryNs, long waitNs) {
        long fromNs = clock.nanos();
        try {
            Routing routing = null;
            while (routing == null) {
                routing = await(topic(name), partition, entryNs, entryNs + waitNs);
            }
            return routing;
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } finally {
            listener.waited(ProducerListener.Wait.METADATA, clock.nanos() - fromNs);
        }
    }

    /**
     * Returns null to be called again. Callers share the wait for a topic: once it has been missing for {@code
     * max.block.ms} they fail at once. A partition is usually added just before it is used, so each waits for that.
     */
    private @Nullable Routing await(Topic topic, int partition, long entryNs, long ownEndNs)
            throws InterruptedException {
        // Asked for after every look that found nothing, so that no refresh can drop the topic in between.
        mailbox.topicWanted(topic, partition, entryNs);
        long missingSinceNs = topic.status().missingSinceNs();
        long endNs = Math.min(ownEndNs, Math.min(missingSinceNs, entryNs) + delivery.maxBlockNs());
        boolean inTime = topic.changed.await(
                () -> topic.routing(partition) != null
                        || topic.isDropped()
                        || topic.status().refusal() != null
                        || (missingSinceNs != Nanos.NEVER && topic.status().layout() != null)
                        || sendState.isShut(),
                clock,
                endNs);
        Routing routing = topic.routing(partition);
        if (routing == null) {
            sendState.checkStillAlive();
            checkNotRefused(topic);
            if (!inTime) {
                throw timedOut(topic, partition, entryNs, missingSinceNs);
            }
        }
        return routing;
    }

    private TimeoutException timedOut(Topic topic, int partition, long entryNs, long missingSinceNs) {
        long waitedMs = Nanos.toMs(Math.min(clock.nanos() - entryNs, delivery.maxBlockNs()));
        String shared = missingSinceNs >= entryNs
                ? ""
                : ", and missing for " + Nanos.toMs(clock.nanos() - missingSinceNs)
                        + " ms (callers share max.block.ms)";
        return new TimeoutException("Topic " + topic.name() + " not present in metadata after " + waitedMs + " ms"
                + shared + ". It is waiting for " + waitingFor(topic, partition));
    }

    static void checkNotRefused(Topic topic) {
        KafkaException refusal = topic.status().refusal();
        if (refusal != null) {
            throw Exceptions.copyOf(refusal);
        }
    }

    /** What a record for this partition is waiting for, to follow those words. */
    public String waitingFor(Topic topic, int partition) {
        Topic.Status status = topic.status();
        TopicLayout layout = status.layout();
        if (layout != null && partition >= layout.partitions().size()) {
            return "partition " + partition + " to exist: " + topic + " has "
                    + layout.partitions().size() + " partition(s), numbered from 0. Add partitions or send to another";
        }
        String trouble = clusterTrouble;
        String reason = trouble != null ? trouble : status.absence();
        return "metadata" + (reason == null ? "" : ": " + reason);
    }

    /** The topics whose partitions are known. */
    public List<TopicLayout> layouts() {
        Map<String, TopicLayout> layouts = new LinkedHashMap<>();
        topics.values().stream()
                .map(topic -> topic.status().layout())
                .filter(Objects::nonNull)
                .forEach(layout -> layouts.put(layout.name(), layout));
        layouts.putAll(keptLayouts);
        return List.copyOf(layouts.values());
    }

    /** Keeps a layout among the {@link #layouts} whatever becomes of its topic, since a spool goes on using it. */
    void keep(TopicLayout layout) {
        keptLayouts.put(layout.name(), layout);
        layoutVersion.incrementAndGet();
    }

    /** A number that changes whenever {@link #layouts} does. */
    public long layoutVersion() {
        return layoutVersion.get();
    }

    void releaseWaiters() {
        topics.values().forEach(topic -> topic.changed.raise());
    }

    // For the engine.

    /** Sets what is known of a topic. Without a layout, its routing is withdrawn. */
    public void publish(Topic topic, Topic.Status status) {
        boolean layoutChanged = status.layout() != null || topic.status().layout() != null;
        // The version moves on both sides, so that no view built in between passes for current.
        layoutVersion.addAndGet(layoutChanged ? 1 : 0);
        topic.publish(status);
        layoutVersion.addAndGet(layoutChanged ? 1 : 0);
    }

    /** Forgets a topic altogether, unless a record for it has just arrived. */
    public boolean tryDrop(Topic topic) {
        boolean dropped = topic.tryDrop();
        if (dropped) {
            topics.remove(topic.name(), topic);
        }
        return dropped;
    }

    /** Says why the cluster cannot be asked for metadata, or null if it can. */
    public void setClusterTrouble(@Nullable String trouble) {
        clusterTrouble = trouble;
    }
}
