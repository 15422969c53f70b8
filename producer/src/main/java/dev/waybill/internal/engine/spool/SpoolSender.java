package dev.waybill.internal.engine.spool;

import dev.waybill.internal.buffer.Routing;
import dev.waybill.internal.buffer.SpoolEntrance;
import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.cluster.MetadataUpdater;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.Stalls;
import dev.waybill.internal.engine.connection.Timers;
import dev.waybill.internal.engine.produce.RetryLog;
import dev.waybill.internal.engine.producerid.ProducerIdManager;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.spool.LoadedBatch;
import dev.waybill.internal.spool.PartitionFeed;
import dev.waybill.internal.spool.Spool;
import dev.waybill.internal.spool.SpoolSink;
import dev.waybill.internal.spool.format.NumberedBatch;
import dev.waybill.internal.support.IntrusiveList;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.batch.ProducerId;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a spool's batches to the brokers, watches the spool's thread, and says when a closing producer may leave. */
public final class SpoolSender implements SpoolSink {
    private static final long WATCH_NS = 50 * Nanos.PER_MS;
    private static final long CLOSING_POLL_NS = 2 * Nanos.PER_MS;

    /** How long a closing producer waits for the next delivery: time enough for a first login and a new topic. */
    private static final long PATIENCE_NS = 3000 * Nanos.PER_MS;

    /** The same while connections to the cluster are failing. */
    private static final long OUTAGE_PATIENCE_NS = 500 * Nanos.PER_MS;

    /** How long a producer that must stop at once gives the disk for the last records. */
    private static final long LAST_SYNC_NS = 50 * Nanos.PER_MS;

    /** How long a broker that the cluster has dropped is given to answer. */
    private static final long DROPPED_BROKER_GRACE_NS = 2000 * Nanos.PER_MS;

    final MetadataUpdater metadataUpdater;
    final ProducerIdManager producerIds;
    final SpoolEntrance entrance;
    final ClusterCheck cluster;
    final RetryLog retryLog;
    final IntrusiveList<SpoolPartition> active = new IntrusiveList<>();
    final Set<UnknownTopic> unknownTopics = new LinkedHashSet<>();

    private final EngineContext context;
    private final ControlChannel control;
    private final Spool spool;
    private final Timers.Timer watchTimer;
    private final Map<PartitionFeed, SpoolPartition> partitions = new HashMap<>();
    private final Map<Endpoint, SpoolBroker> brokers = new LinkedHashMap<>();
    private ProducerId lastProducer = ProducerId.NONE;
    private boolean wasConfirmed;
    private long shortSinceNs = Nanos.NEVER;
    private long stoppedNs = Nanos.NEVER;

    /** Opens the spool. */
    public SpoolSender(
            EngineContext context,
            ControlChannel control,
            MetadataUpdater metadataUpdater,
            ProducerIdManager producerIds,
            Spool.Environment environment)
            throws IOException {
        this.context = context;
        this.control = control;
        this.metadataUpdater = metadataUpdater;
        this.producerIds = producerIds;
        this.entrance = Objects.requireNonNull(context.shared().spool);
        this.retryLog = new RetryLog(context);
        this.watchTimer = context.timers().timer(this::watchSpool);
        this.spool = new Spool(
                context.shared(),
                environment,
                context.workers(),
                new Random(context.random().nextLong()),
                this);
        this.cluster = new ClusterCheck(context, control, spool, entrance);
    }

    /** Any thread. */
    public Spool spool() {
        return spool;
    }

    @Override
    public void topicWanted(String topic) {
        UnknownTopic unknown = new UnknownTopic(context, this, topic);
        unknownTopics.add(unknown);
        unknown.advance();
    }

    @Override
    public void permitWanted(PartitionFeed feed) {
        partition(feed).advance();
    }

    @Override
    public void numbered(PartitionFeed feed, int round, List<NumberedBatch> batches) {
        partition(feed).numbered(round, batches);
    }

    @Override
    public void loaded(PartitionFeed feed, NumberedBatch batch, @Nullable LoadedBatch content) {
        partition(feed).loaded(batch, content);
    }

    private SpoolPartition partition(PartitionFeed feed) {
        return partitions.computeIfAbsent(feed, unused -> new SpoolPartition(context, this, feed));
    }

    @Override
    public void watchSpool() {
        if (spool.watch(context.now(), WATCH_NS) && !isStopped()) {
            watchTimer.fireBy(context.now() + WATCH_NS);
        }
        String shortage = entrance.shortage();
        shortSinceNs = shortage == null ? Nanos.NEVER : Math.min(shortSinceNs, context.now());
        long turnBeganNs = spool.turnBeganNs();
        if (turnBeganNs <= context.now() - Stalls.THRESHOLD_NS) {
            context.stalls().put(Stalls.SPOOL, turnBeganNs, "the disk of the spool in " + spool.location());
        } else if (shortage != null) {
            context.stalls().put(Stalls.SPOOL, shortSinceNs, shortage);
        } else {
            context.stalls().remove(Stalls.SPOOL);
        }
    }

    public void work() {
        boolean confirmed = cluster.isConfirmed();
        if (confirmed != wasConfirmed || !lastProducer.equals(producerIds.producer())) {
            wasConfirmed = confirmed;
            lastProducer = producerIds.producer();
            List.copyOf(unknownTopics).forEach(UnknownTopic::advance);
            active.members().forEach(SpoolPartition::advance);
        }
        if (!confirmed && !(active.isEmpty() && unknownTopics.isEmpty())) {
            // Asking about no topic creates none in a cluster that turns out to be another.
            metadataUpdater.probe();
        }
        for (SpoolBroker broker : List.copyOf(brokers.values())) {
            broker.work();
            retireIfGone(broker);
        }
    }

    private void retireIfGone(SpoolBroker broker) {
        Connection connection = broker.connection();
        Endpoint endpoint = connection.endpoint();
        if (!endpoint.equals(metadataUpdater.broker(endpoint.nodeId()))
                && (!broker.hasWork() || connection.silenceNs() > DROPPED_BROKER_GRACE_NS)) {
            brokers.remove(endpoint);
            broker.memory.close();
            connection.close("the cluster no longer lists that broker there");
        }
    }

    SpoolBroker broker(Endpoint endpoint) {
        return brokers.computeIfAbsent(endpoint, unused -> new SpoolBroker(context, this, endpoint));
    }

    /** Passes a topic's layout on to senders, and says whether there is one. */
    boolean publishLayout(String topic) {
        Routing routing = context.shared().metadata.routing(topic, Routing.ANY_PARTITION);
        boolean usable = routing != null
                && cluster.isConfirmed()
                && entrance.belongsTo(routing.layout().clusterId());
        if (routing != null && usable) {
            entrance.topic(topic).setLayout(routing.layout());
        }
        return usable;
    }

    /** Whether a producer that is closing has done what it can: nothing waits, or nothing moves. */
    public boolean isDrainOver() {
        boolean synced = context.shared().incomplete.isAllDecided();
        long patienceNs = control.hasFailed() ? OUTAGE_PATIENCE_NS : PATIENCE_NS;
        boolean stuck = context.now() >= spool.reports().progressNs() + patienceNs;
        boolean unused = context.timers().reached(context.now() + CLOSING_POLL_NS);
        return synced ? stuck || spool.reports().waitingRecords() == 0 : stuck && entrance.shortage() != null;
    }

    /** Closes every connection, and has the spool sync and end. */
    public void stop() {
        stoppedNs = context.now();
        List.copyOf(brokers.values()).forEach(broker -> broker.connection().close("the producer has stopped"));
        spool.stop();
    }

    /** Call it after {@link #stop} for as long as some record has no verdict. */
    public void finishStopping() {
        if (spool.isStopped() || context.now() >= stoppedNs + LAST_SYNC_NS) {
            spool.failUnsynced();
        }
    }

    boolean isStopped() {
        return stoppedNs != Nanos.NEVER;
    }
}
