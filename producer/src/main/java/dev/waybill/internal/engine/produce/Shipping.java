package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.Batch;
import dev.waybill.internal.buffer.Lane;
import dev.waybill.internal.engine.cluster.Discovery;
import dev.waybill.internal.engine.cluster.TrackedTopic;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.Context;
import dev.waybill.internal.engine.session.Session;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.Roster;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Takes batches from their lanes to their verdicts. It owns a sender for each partition and each broker in use. */
public final class Shipping {
    /** How long a broker that the cluster has dropped is given to answer, before its batches go to the new leaders. */
    private static final long DROPPED_BROKER_GRACE_NS = 2000 * Nanos.PER_MS;

    private final Context context;
    private final Discovery discovery;
    private final Session session;
    private final Compressor compressor;
    private final RetryLog retryLog;
    private final Stalls stalls = new Stalls();
    private final Map<Lane, PartitionSender> partitions = new HashMap<>();
    private final Roster<PartitionSender> active = new Roster<>();
    private final Map<Endpoint, BrokerSender> brokers = new LinkedHashMap<>();

    public Shipping(Context context, Discovery discovery, Session session) {
        this.context = context;
        this.discovery = discovery;
        this.session = session;
        this.compressor = new Compressor(context.buffer());
        this.retryLog = new RetryLog(context);
    }

    public Stalls stalls() {
        return stalls;
    }

    public void add(Batch batch) {
        TrackedTopic topic = discovery.use(batch.lane().topic());
        PartitionSender partition = partitions.get(batch.lane());
        if (partition == null) {
            partition = new PartitionSender(context, this, batch.lane(), topic);
            partitions.put(batch.lane(), partition);
        }
        partition.add(batch);
    }

    public void filled(Lane lane) {
        PartitionSender partition = partitions.get(lane);
        if (partition != null) {
            partition.advance();
        }
    }

    /** Sends what is due, which with {@code flushing} is everything. */
    public void work(boolean flushing) {
        if (session.takeChange()) {
            advanceAll();
        }
        boolean hurried = context.buffer().mailbox().takeHurry();
        for (BrokerSender broker : List.copyOf(brokers.values())) {
            if (hurried) {
                broker.hurry();
            }
            broker.work(flushing);
            broker.connection().checkTimeouts();
            retireIfGone(broker);
        }
    }

    /** Whether the engine will have a pass within moments, at which newly opened batches would first be due. */
    public boolean isPacing() {
        boolean pacing = false;
        for (BrokerSender broker : brokers.values()) {
            pacing |= broker.isPacing();
        }
        return pacing;
    }

    private void retireIfGone(BrokerSender broker) {
        Endpoint listed = discovery.broker(broker.endpoint().nodeId());
        if (broker.endpoint().equals(listed)) {
            return;
        }
        Connection connection = broker.connection();
        // Without idempotence, giving up on an answer could duplicate records, so the request timeout decides.
        boolean impatient = context.settings().delivery().idempotent();
        if (!broker.hasWork() || (impatient && connection.silenceNs() > DROPPED_BROKER_GRACE_NS)) {
            brokers.remove(broker.endpoint());
            connection.close(listed == null ? "the cluster no longer lists that broker" : "it has a new address");
        }
    }

    /** Closes connections gently where acks=0 leaves requests unconfirmed, and says whether that is done. */
    public boolean windDown() {
        if (context.settings().delivery().acks() != 0) {
            return true;
        }
        boolean done = true;
        for (BrokerSender broker : List.copyOf(brokers.values())) {
            broker.connection().finish();
            broker.connection().checkTimeouts();
            done &= broker.connection().isClosed();
        }
        return done;
    }

    /** Closes every connection and gives every batch its verdict. The session must have been halted. */
    public void stop() {
        compressor.close();
        List.copyOf(brokers.values()).forEach(broker -> broker.connection().close("the producer has stopped"));
        advanceAll();
    }

    private void advanceAll() {
        active.members().forEach(PartitionSender::advance);
    }

    BrokerSender senderFor(Endpoint endpoint) {
        BrokerSender sender = brokers.get(endpoint);
        if (sender == null) {
            sender = new BrokerSender(context, this, endpoint);
            brokers.put(endpoint, sender);
            context.agenda().again();
        }
        return sender;
    }

    void activate(PartitionSender partition) {
        active.add(partition.amongActive);
    }

    void deactivate(PartitionSender partition) {
        active.remove(partition.amongActive);
    }

    Discovery discovery() {
        return discovery;
    }

    Session session() {
        return session;
    }

    Compressor compressor() {
        return compressor;
    }

    RetryLog retryLog() {
        return retryLog;
    }
}
