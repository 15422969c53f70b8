package dev.waybill.internal.engine.cluster;

import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ErrorAdvice;
import dev.waybill.internal.engine.connection.ResponseHandler;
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
    /** After this many refreshes in a row that brought no news, another broker is asked. */
    private static final int REFRESHES_PER_BROKER = 4;

    private static final Logger LOG = LoggerFactory.getLogger(MetadataUpdater.class);

    private final EngineContext context;
    private final Settings.Metadata settings;
    private final ControlChannel control;
    private final TopicConfigFetcher configFetcher;
    private final Consumer<String> clusterListener;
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

    /** Makes an updater that tells {@code clusterListener} the cluster's id whenever that is news. */
    public MetadataUpdater(EngineContext context, ControlChannel control, Consumer<String> clusterListener) {
        this.context = context;
        this.settings = context.settings().metadata();
        this.control = control;
        this.configFetcher = new TopicConfigFetcher(context, control, this::refresh);
        this.clusterListener = clusterListener;
        control.onRefusal(this::connectionRefused);
    }

    /** Notes that records are going to a topic, and follows it if it was not followed. */
    public TrackedTopic use(Topic topic) {
        TrackedTopic tracked = followed.get(topic.name());
        if (tracked == null) {
            tracked = everSeen.computeIfAbsent(topic.name(), name -> new TrackedTopic(context, topic));
            followed.put(topic.name(), tracked);
            newTopics.add(topic.name());
        }
        tracked.used();
        configFetcher.consider(tracked);
        return tracked;
    }

    /** A sender waits for this topic's metadata, or has parked a record. */
    public void wanted(Topic topic) {
        use(topic).expireUnrouted();
        if (topic.isLacking() && !newTopics.contains(topic.name())) {
            refresh();
        }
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
        boolean news = topic.hint(result.partition().partition(), result.leaderId(), result.leaderEpoch());
        for (Endpoint endpoint : endpoints) {
            if (news && endpoint.nodeId() == result.leaderId() && !endpoint.equals(broker(endpoint.nodeId()))) {
                Map<Integer, Endpoint> amended = new TreeMap<>(brokers);
                amended.put(endpoint.nodeId(), endpoint);
                brokers = Collections.unmodifiableMap(amended);
            }
        }
        return news;
    }

    public void work() {
        configFetcher.work();
        if (followed.isEmpty()) {
            return;
        }
        stale |= !asking && context.timers().reached(refreshedNs + settings.maxAgeNs());
        if (asking || stale || !newTopics.isEmpty()) {
            needingSinceNs = Math.min(needingSinceNs, context.now());
            if (settings.rebootstrap() && context.timers().reached(needingSinceNs + maxWaitNs())) {
                needingSinceNs = context.now();
                control.rebootstrap();
            }
            ask();
            context.accumulator().setClusterTrouble(control.trouble());
        }
    }

    private long maxWaitNs() {
        return Math.max(settings.rebootstrapAfterNs(), Nanos.PER_MS);
    }

    private void ask() {
        boolean everything = stale && context.timers().reached(notBeforeNs);
        if (asking || !(everything || !newTopics.isEmpty())) {
            return;
        }
        if (everything) {
            dropIdleTopics();
        }
        Connection connection = followed.isEmpty() ? null : control.connection();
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
                tracked.topic.forget();
            } else if (tracked.isUnasked()) {
                tracked.topic.forgetWishes();
            }
        }
        if (followed.isEmpty()) {
            needingSinceNs = Nanos.NEVER;
        }
    }

    @Override
    public void onReply(Metadata.Reply reply) {
        asking = false;
        boolean news = false;
        if (reply.error() == ErrorCode.REBOOTSTRAP_REQUIRED) {
            rebootstrap();
        } else if (reply.brokers().isEmpty()) {
            refresh();
        } else {
            news = apply(reply);
        }
        backOff(news);
    }

    @Override
    public void onLost(KafkaException cause, boolean mayHaveArrived) {
        asking = false;
        refresh();
        backOff(false);
    }

    private void backOff(boolean news) {
        // A long quiet spell ends a run of trouble as surely as news does.
        long quietNs = context.now() - notBeforeNs;
        boolean afresh =
                news || quietNs > context.settings().delivery().retryBackoff().maxNs();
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
        context.accumulator().setClusterTrouble(null);
        context.listener().metadataUpdated();
        boolean news = brokersChanged;
        for (Metadata.Topic described : reply.topics()) {
            TrackedTopic tracked = followed.get(described.name());
            if (tracked != null) {
                news |= apply(described, tracked);
                tracked.tellWatchers();
            }
        }
        if (brokersChanged) {
            followed.values().forEach(TrackedTopic::tellWatchers);
        }
        return news;
    }

    private void identifyCluster(@Nullable String clusterId) {
        boolean isNews =
                clusterId != null && !clusterId.equals(context.cluster().id());
        int replacements = context.cluster().replacements();
        context.cluster().identify(clusterId);
        if (context.cluster().replacements() != replacements) {
            everSeen.values().forEach(TrackedTopic::startOver);
            refresh();
        }
        if (isNews && clusterId != null) {
            clusterListener.accept(clusterId);
        }
    }

    private boolean apply(Metadata.Topic described, TrackedTopic tracked) {
        Topic topic = tracked.topic;
        if (described.error() == ErrorCode.NONE && !described.partitions().isEmpty()) {
            boolean news = tracked.merge(described);
            if (tracked.awaitsCreation) {
                // A mistyped name otherwise goes unnoticed, on a broker that creates whatever it is asked for.
                tracked.awaitsCreation = false;
                LOG.warn(
                        "Topic {} did not exist, and has been created with {} partition(s)",
                        topic.name(),
                        described.partitions().size());
            }
            topic.found(
                    new TopicLayout(
                            topic.name(),
                            tracked.partitions(),
                            brokers,
                            context.cluster().id()),
                    context.now());
            configFetcher.consider(tracked);
            stale |= topic.isLacking();
            return news;
        }
        KafkaException refusal = refusal(topic.name(), described.error());
        tracked.clear(refusal);
        if (refusal == null) {
            tracked.awaitsCreation |= settings.createTopics() && tracked.id().equals(Uuid.ZERO_UUID);
            topic.missing(absence(topic.name(), described.error()));
        } else {
            topic.refuse(refusal);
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
                tracked.topic.refuse(cause);
                tracked.tellWatchers();
                stale = true;
            }
        }
    }
}
