package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.engine.cluster.MetadataUpdater;
import dev.waybill.internal.engine.cluster.TrackedTopic;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.producerid.ProducerIdManager;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.support.IntrusiveList;
import dev.waybill.internal.support.Nanos;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.KafkaException;

/**
 * Takes batches from their partition buffers to their verdicts. It owns a sender for each partition and each broker in
 * use.
 */
public final class Sender {
    /** How long a broker that the cluster has dropped is given to answer, before its batches go to the new leaders. */
    private static final long DROPPED_BROKER_GRACE_NS = 2000 * Nanos.PER_MS;

    /** A batch that opens during a linger wakes nobody, and its deadline may be near if its sender waited for room. */
    private static final long LONGEST_LINGERING_SLEEP_NS = 50 * Nanos.PER_MS;

    private final EngineContext context;
    private final MetadataUpdater metadataUpdater;
    private final ProducerIdManager producerIds;
    private final Compressor compressor;
    private final RetryLog retryLog;

    private final Map<PartitionBuffer, PartitionSender> partitions = new HashMap<>();
    private final IntrusiveList<PartitionSender> active = new IntrusiveList<>();
    private final Map<Endpoint, BrokerSender> brokers = new LinkedHashMap<>();
    private boolean retiredWhileLingering;

    public Sender(EngineContext context, MetadataUpdater metadataUpdater, ProducerIdManager producerIds) {
        this.context = context;
        this.metadataUpdater = metadataUpdater;
        this.producerIds = producerIds;
        this.compressor = new Compressor(context);
        this.retryLog = new RetryLog(context);
    }

    public void add(ProducerBatch batch) {
        TrackedTopic topic =
                metadataUpdater.use(batch.partitionBuffer().partition().topic());
        PartitionSender partition = partitions.get(batch.partitionBuffer());
        if (partition == null) {
            partition = new PartitionSender(context, this, batch.partitionBuffer(), topic);
            partitions.put(batch.partitionBuffer(), partition);
        }
        partition.add(batch);
    }

    public void filled(PartitionBuffer partitionBuffer) {
        PartitionSender partition = partitions.get(partitionBuffer);
        if (partition != null) {
            partition.advance();
        }
    }

    /** Sends what is due, which with {@code flushing} is everything. */
    public void work(boolean flushing) {
        if (producerIds.takeChange()) {
            applyProducerState();
        }
        boolean hurried = context.shared().mailbox.takeHurry();
        for (BrokerSender broker : List.copyOf(brokers.values())) {
            if (hurried) {
                broker.connections().forEach(ConnectionSender::hurry);
            }
            broker.work(flushing);
            retireIfGone(broker);
        }
    }

    /** Tells each connection's senders whether it lingers, and says whether one has just ceased to. */
    public boolean publishLingering() {
        boolean ceased = retiredWhileLingering;
        retiredWhileLingering = false;
        for (BrokerSender broker : brokers.values()) {
            for (ConnectionSender each : broker.connections()) {
                boolean lingering = each.isLingering();
                ceased |= each.asLeader.setLingering(lingering);
                if (lingering) {
                    boolean unused = context.timers().reached(context.now() + LONGEST_LINGERING_SLEEP_NS);
                }
            }
        }
        return ceased;
    }

    private void retireIfGone(BrokerSender broker) {
        Endpoint listed = metadataUpdater.broker(broker.endpoint().nodeId());
        if (broker.endpoint().equals(listed)) {
            return;
        }
        // Without idempotence, giving up on an answer could duplicate records, so the request timeout decides.
        boolean mayGiveUp = context.settings().delivery().idempotent();
        if (!broker.hasWork() || (mayGiveUp && broker.silenceNs() > DROPPED_BROKER_GRACE_NS)) {
            brokers.remove(broker.endpoint());
            broker.retired = true;
            String reason = listed == null ? "the cluster no longer lists that broker" : "it has a new address";
            broker.connections().forEach(each -> retire(each, reason));
        }
    }

    /** Closes a connection that will not be used again. */
    void retire(ConnectionSender retired, String reason) {
        retiredWhileLingering |= retired.asLeader.setLingering(false);
        retired.connection().close(reason);
    }

    private List<Connection> connections() {
        return brokers.values().stream()
                .flatMap(broker -> broker.connections().stream())
                .map(ConnectionSender::connection)
                .toList();
    }

    /** Closes connections gently where acks=0 leaves requests unconfirmed, and says whether that is done. */
    public boolean shutDown() {
        if (context.settings().delivery().acks() != 0) {
            return true;
        }
        boolean done = true;
        for (Connection connection : connections()) {
            connection.finish();
            connection.checkTimeouts();
            done &= connection.isClosed();
        }
        return done;
    }

    /** Closes every connection and gives every batch its verdict. The id manager must have been halted. */
    public void stop() {
        compressor.close();
        connections().forEach(connection -> connection.close("the producer has stopped"));
        applyProducerState();
    }

    private void applyProducerState() {
        KafkaException refusal = producerIds.refusal();
        if (refusal != null) {
            metadataUpdater.failUnrouted(refusal);
        }
        active.members().forEach(PartitionSender::advance);
    }

    BrokerSender senderFor(Endpoint endpoint) {
        BrokerSender sender = brokers.get(endpoint);
        if (sender == null) {
            sender = new BrokerSender(context, this, endpoint);
            brokers.put(endpoint, sender);
            context.timers().again();
        }
        return sender;
    }

    void activate(PartitionSender partition) {
        active.add(partition.activeNode);
    }

    void deactivate(PartitionSender partition) {
        active.remove(partition.activeNode);
    }

    /** The partitions that have records without a verdict. */
    int activePartitions() {
        return active.size();
    }

    MetadataUpdater metadataUpdater() {
        return metadataUpdater;
    }

    ProducerIdManager producerIds() {
        return producerIds;
    }

    Compressor compressor() {
        return compressor;
    }

    RetryLog retryLog() {
        return retryLog;
    }
}
