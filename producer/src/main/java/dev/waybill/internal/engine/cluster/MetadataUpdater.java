package dev.waybill.internal.engine.cluster;

import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ErrorAdvice;
import dev.waybill.internal.engine.connection.ResponseHandler;
import dev.waybill.internal.engine.connection.Stalls;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Metadata;
import dev.waybill.internal.wire.Produce;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the metadata of the topics in use fresh, and passes it on to senders and partitions. */
public final class MetadataUpdater implements ResponseHandler<Metadata.Reply> {
    /** After this many refreshes in a row that changed nothing, another broker is asked. */
    private static final int REFRESHES_PER_BROKER = 4;

    /** How old the cluster's last answer may be before a look at the producer's health has it asked again. */
    private static final long PROBE_AFTER_NS = 2000 * Nanos.PER_MS;

    private static final Logger LOG = LoggerFactory.getLogger(MetadataUpdater.class);

    private final EngineContext context;
    private final Settings.Metadata settings;
    private final ControlChannel control;
    private final TopicConfigFetcher configFetcher;
    private final Consumer<String> clusterListener;
    /** Every topic that is followed or has existed. The id of one that existed tells whether it is re-created. */
    private final Map<String, TrackedTopic> everSeen = new HashMap<>();

    private final Map<String, TrackedTopic> followed = new LinkedHashMap<>();

    /** Topics that are asked for at once, and on their own, because a sender has only now begun to wait. */
    private final Set<String> newTopics = new LinkedHashSet<>();

    private Map<Integer, Endpoint> brokers = Map.of();
    private boolean asking;
    private boolean stale;
    private int unchangedRefreshes;
    private long notBeforeNs;
    private long refreshedNs;
    private long needingSinceNs = Nanos.NEVER;

    /** Whether an answer is wanted, about no topic if need be, only to know that the cluster is there. */
    private boolean probing;

    private long answeredNs = -PROBE_AFTER_NS;
    private long unansweredSinceNs = Nanos.NEVER;

    /** Makes an updater that tells {@code clusterListener} the cluster's id whenever that changes. */
    public MetadataUpdater(EngineContext context, ControlChannel control, Consumer<String> clusterListener) {
        this.context = context;
        this.settings = context.settings().metadata();
        this.control = control;
        this.configFetcher = new TopicConfigFetcher(context, control, this::refresh);
        this.clusterListener = clusterListener;
        control.onRefusal(this::connectionRefused);
    }

    /** Notes that records are going to a topic, and follows it if it was not followed. */
    public TrackedTopic use(String name) {
        TrackedTopic tracked = followed.get(name);
        if (tracked == null) {
            tracked = everSeen.computeIfAbsent(name, this::track);
            followed.put(name, tracked);
            newTopics.add(name);
        }
        tracked.used();
        configFetcher.consider(tracked);
        return tracked;
    }

    private TrackedTopic track(String name) {
        return new TrackedTopic(context, context.shared().metadata.topic(name), () -> refreshUnlessNew(name));
    }

    private void refreshUnlessNew(String name) {
        if (!newTopics.contains(name)) {
            refresh();
        }
    }

    /**
     * A caller waits for this topic's metadata, or has handed over a record for it.
     *
     * @param refusal what such records must fail with because the producer sends nothing now, or null
     */
    public void wanted(Topic topic, int partition, long sinceNs, @Nullable KafkaException refusal) {
        TopicPublisher publisher = use(topic.name()).publisher;
        if (refusal != null) {
            publisher.failUnrouted(refusal);
        }
        publisher.wanted(partition, sinceNs);
    }

    /** Fails every record that waits for metadata. */
    public void failUnrouted(KafkaException cause) {
        followed.values().forEach(tracked -> tracked.publisher.failUnrouted(cause));
    }

    /** Finds out whether the cluster is there, unless it has just answered. */
    public void probe() {
        probing |= context.now() - answeredNs >= PROBE_AFTER_NS;
    }

    /** Asks for new metadata as soon as the back-off allows. */
    public void refresh() {
        if (!stale) {
            stale = true;
            context.timers().again();
        }
    }

    /** An address has turned out to be another broker's, so what is known of addresses cannot be trusted. */
    public void rebootstrap() {
        if (settings.rebootstrap()) {
            control.rebootstrap();
        }
        refresh();
    }

    /** Null if the cluster does not list this broker, as when it is down. */
    public @Nullable Endpoint broker(int id) {
        return brokers.get(id);
    }

    /** Takes the new leader that a refusal names, and says whether there was one. */
    public boolean takeHint(TrackedTopic topic, Produce.Result result, List<Endpoint> endpoints) {
        boolean changed = topic.hint(result.partition().partition(), result.leaderId(), result.leaderEpoch());
        for (Endpoint endpoint : endpoints) {
            if (changed && endpoint.nodeId() == result.leaderId() && !endpoint.equals(broker(endpoint.nodeId()))) {
                Map<Integer, Endpoint> amended = new TreeMap<>(brokers);
                amended.put(endpoint.nodeId(), endpoint);
                brokers = Collections.unmodifiableMap(amended);
            }
        }
        return changed;
    }

    public void work() {
        configFetcher.work();
        // Only an answer ends the cluster's stall, so one stays wanted even if the last topic has been dropped.
        probing |= control.hasFailed() || unansweredSinceNs != Nanos.NEVER;
        stale = !followed.isEmpty()
                && (stale || (!asking && context.timers().reached(refreshedNs + settings.maxAgeNs())));
        if (asking || stale || probing || !newTopics.isEmpty()) {
            needingSinceNs = Math.min(needingSinceNs, context.now());
            if (settings.rebootstrap() && context.timers().reached(needingSinceNs + maxWaitNs())) {
                needingSinceNs = context.now();
                control.rebootstrap();
            }
            ask();
            showTrouble();
        }
    }

    private void showTrouble() {
        String trouble = control.trouble();
        context.shared().metadata.setClusterTrouble(trouble);
        if (trouble != null) {
            unansweredSinceNs = Math.min(unansweredSinceNs, context.now());
            context.stalls().put(Stalls.CLUSTER, unansweredSinceNs, "an answer from the cluster: " + trouble);
        }
    }

    private long maxWaitNs() {
        return Math.max(settings.rebootstrapAfterNs(), Nanos.PER_MS);
    }

    private void ask() {
        boolean due = (stale || probing) && context.timers().reached(notBeforeNs);
        boolean everything = stale && due;
        if (asking || !(due || !newTopics.isEmpty())) {
            return;
        }
        if (everything) {
            dropIdleTopics();
        }
        Connection connection = control.connection();
        if (connection == null) {
            return;
        }
        List<String> names = List.copyOf(everything ? followed.keySet() : newTopics);
        if (names.size() == followed.size()) {
            stale = false;
            refreshedNs = context.now();
        }
        newTopics.clear();
        asking = true;
        connection.send(new Metadata.Call(names, settings.createTopics()), this);
    }

    private void dropIdleTopics() {
        for (TrackedTopic tracked : List.copyOf(followed.values())) {
            if (tracked.isIdle()) {
                followed.remove(tracked.topic.name());
                newTopics.remove(tracked.topic.name());
                tracked.clear(null);
                tracked.publisher.forget();
                // Forgetting takes over any record that has just arrived, whose command will bring the topic back.
                if (tracked.publisher.buffers.isEmpty()
                        && tracked.isUnasked()
                        && context.shared().metadata.tryDrop(tracked.topic)) {
                    everSeen.remove(tracked.topic.name());
                }
            } else if (tracked.isUnasked()) {
                tracked.publisher.forgetDemand();
            }
        }
    }

    @Override
    public void onReply(Metadata.Reply reply) {
        asking = false;
        boolean changed = false;
        if (reply.error() == ErrorCode.REBOOTSTRAP_REQUIRED) {
            rebootstrap();
        } else if (reply.brokers().isEmpty()) {
            refresh();
        } else {
            changed = apply(reply);
        }
        backOff(changed);
    }

    @Override
    public void onLost(KafkaException cause, boolean mayHaveArrived) {
        asking = false;
        refresh();
        backOff(false);
    }

    private void backOff(boolean changed) {
        // The back-off also starts afresh after a long time without a refresh.
        long quietNs = context.now() - notBeforeNs;
        boolean afresh = changed
                || quietNs > context.settings().delivery().retryBackoff().maxNs();
        unchangedRefreshes = afresh ? 0 : unchangedRefreshes + 1;
        notBeforeNs = Math.max(context.retryTime(unchangedRefreshes), context.now() + Nanos.PER_MS);
        if (unchangedRefreshes % REFRESHES_PER_BROKER == REFRESHES_PER_BROKER - 1) {
            control.tryAnotherBroker();
        }
    }

    private boolean apply(Metadata.Reply reply) {
        identifyCluster(reply.clusterId());
        Map<Integer, Endpoint> listed = new TreeMap<>();
        reply.brokers().forEach(broker -> listed.put(broker.nodeId(), broker));
        boolean brokersChanged = !listed.equals(brokers);
        brokers = Collections.unmodifiableMap(listed);
        control.reached(brokers.values());
        needingSinceNs = Nanos.NEVER;
        probing = false;
        answeredNs = context.now();
        unansweredSinceNs = Nanos.NEVER;
        context.stalls().remove(Stalls.CLUSTER);
        context.shared().metadata.setClusterTrouble(null);
        context.listener().metadataUpdated();
        boolean changed = brokersChanged;
        for (Metadata.Topic described : reply.topics()) {
            TrackedTopic tracked = followed.get(described.name());
            if (tracked != null) {
                changed |= apply(described, tracked);
                tracked.tellWatchers();
            }
        }
        if (brokersChanged) {
            followed.values().forEach(TrackedTopic::tellWatchers);
        }
        return changed;
    }

    private void identifyCluster(@Nullable String clusterId) {
        boolean isNew = clusterId != null && !clusterId.equals(context.cluster().id());
        int replacements = context.cluster().replacements();
        context.cluster().identify(clusterId);
        if (context.cluster().replacements() != replacements) {
            everSeen.values().forEach(TrackedTopic::startOver);
            refresh();
        }
        if (isNew && clusterId != null) {
            clusterListener.accept(clusterId);
        }
    }

    private boolean apply(Metadata.Topic described, TrackedTopic tracked) {
        Topic topic = tracked.topic;
        if (described.error() == ErrorCode.NONE && !described.partitions().isEmpty()) {
            boolean changed = tracked.merge(described);
            if (tracked.awaitsCreation) {
                // A mistyped name otherwise goes unnoticed, on a broker that creates whatever it is asked for.
                tracked.awaitsCreation = false;
                LOG.warn(
                        "Topic {} did not exist, and has been created with {} partition(s)",
                        topic.name(),
                        described.partitions().size());
            }
            tracked.publisher.found(new TopicLayout(
                    topic.name(),
                    tracked.partitions(),
                    brokers,
                    context.cluster().id()));
            configFetcher.consider(tracked);
            stale |= tracked.publisher.isLacking();
            return changed;
        }
        KafkaException refusal = refusal(topic.name(), described.error());
        tracked.clear(refusal);
        if (refusal == null) {
            tracked.awaitsCreation |= settings.createTopics() && tracked.id().equals(Uuid.ZERO_UUID);
            tracked.publisher.missing(absence(topic.name(), described.error()));
        } else {
            tracked.publisher.refuse(refusal);
        }
        stale = true;
        return false;
    }

    private static @Nullable KafkaException refusal(String topic, ErrorCode error) {
        String message = "Topic " + topic + " was refused: " + ErrorAdvice.explain(error, null);
        return switch (error) {
            case TOPIC_AUTHORIZATION_FAILED -> new TopicAuthorizationException(message, Set.of(topic));
            case INVALID_TOPIC_EXCEPTION -> new InvalidTopicException(message, Set.of(topic));
            default -> null;
        };
    }

    private static String absence(String topic, ErrorCode error) {
        return error == ErrorCode.UNKNOWN_TOPIC_OR_PARTITION
                ? "unknown topic " + topic + ": " + ErrorAdvice.explain(error, null)
                : "the cluster has no partitions for topic " + topic + " yet: " + ErrorAdvice.explain(error, null);
    }

    /** Those who wait for first metadata hear at once. Topics that already work are left to their own connections. */
    private void connectionRefused(KafkaException cause) {
        for (TrackedTopic tracked : followed.values()) {
            if (!tracked.isKnown()) {
                tracked.clear(cause);
                tracked.publisher.refuse(cause);
                tracked.tellWatchers();
                stale = true;
            }
        }
    }
}
