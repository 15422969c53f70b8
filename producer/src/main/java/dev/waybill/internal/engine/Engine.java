package dev.waybill.internal.engine;

import dev.waybill.delivery.Health;
import dev.waybill.internal.buffer.Batch;
import dev.waybill.internal.buffer.Buffer;
import dev.waybill.internal.buffer.Lane;
import dev.waybill.internal.buffer.Mailbox;
import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.cluster.Discovery;
import dev.waybill.internal.engine.connection.Agenda;
import dev.waybill.internal.engine.connection.ClusterFacts;
import dev.waybill.internal.engine.connection.Context;
import dev.waybill.internal.engine.produce.Shipping;
import dev.waybill.internal.engine.produce.Stalls;
import dev.waybill.internal.engine.session.IdempotentSession;
import dev.waybill.internal.engine.session.Session;
import dev.waybill.internal.engine.session.TransactionState;
import dev.waybill.internal.engine.session.TransactionalSession;
import dev.waybill.internal.link.Machine;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The producer's state machine. Events and the time come in through {@link Machine}, on one thread; requests go out
 * through a {@link Network}. The few other methods say which thread may call them.
 */
public final class Engine implements Machine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    /** After this long without a new batch, the arrays kept for reuse are let go. */
    private static final long QUIET_NS = 5000 * Nanos.PER_MS;

    private final Buffer buffer;
    private final Mailbox mailbox;
    private final Agenda agenda = new Agenda();
    private final Agenda.Timer quietTimer = agenda.timer(this::dropIdleArrays);
    private final ControlChannel control;
    private final Discovery discovery;
    private final @Nullable TransactionState transactions;
    private final Session session;
    private final Shipping shipping;
    private final Mailbox.Reader reader = new Reader();

    private long lastBatchNs;
    private boolean closing;
    private long tidyUntilNs = Nanos.NEVER;
    private boolean stopped;

    /** Makes an engine. {@code clusterListener} is told the cluster's id, on the network thread, when that is news. */
    public Engine(
            Buffer buffer, Network network, List<Endpoint> bootstrap, Random random, Consumer<String> clusterListener) {
        Context context = new Context(buffer, network, agenda, new ClusterFacts(), random);
        Settings.Delivery delivery = buffer.settings().delivery();
        String transactionalId = delivery.transactionalId();
        this.buffer = buffer;
        this.mailbox = buffer.mailbox();
        this.control = new ControlChannel(context, bootstrap);
        this.discovery = new Discovery(context, control, clusterListener);
        if (transactionalId != null) {
            TransactionState state = new TransactionState(buffer);
            this.transactions = state;
            this.session = new TransactionalSession(context, control, state, transactionalId);
        } else {
            this.transactions = null;
            this.session = delivery.idempotent() ? new IdempotentSession(context, control) : new Session(context);
        }
        this.shipping = new Shipping(context, discovery, session);
    }

    /** Any thread. Null without a transactional id. */
    public @Nullable TransactionState transactions() {
        return transactions;
    }

    /** Any thread. */
    public Health health() {
        List<Health.Stall> stalls = new ArrayList<>(buffer.metadataStalls(Stalls.THRESHOLD_NS));
        stalls.addAll(shipping.stalls().list(buffer.clock().nanos()));
        stalls.sort(Comparator.comparing(Health.Stall::topic).thenComparingInt(Health.Stall::partition));
        return new Health(buffer.ledger().totals().pending(), buffer.budget().usedBytes(), stalls);
    }

    /** Any thread. Takes no more records, delivers those that are buffered, and stops. */
    public void close() {
        buffer.gate().close();
        mailbox.post(() -> closing = true);
    }

    /** Any thread. Takes no more records, fails those that are buffered, and stops. */
    public void closeNow() {
        buffer.gate().close();
        mailbox.post(() -> stop(new KafkaException("Producer is closed forcefully.")));
    }

    /** Any thread. Something that the producer cannot do without has died. */
    public void crashSoon(Throwable cause) {
        mailbox.post(() -> crash(cause));
    }

    @Override
    public void setTime(long nowNs) {
        agenda.setTime(nowNs);
    }

    @Override
    public long work() {
        // Mail is read once a turn. The clock and the sockets stand still in here, so senders must not prolong it.
        if (!stopped) {
            mailbox.deliver(reader);
        }
        while (!stopped) {
            pass();
            boolean pacing = shipping.isPacing();
            long nextNs = agenda.nextNs();
            if (!stopped && nextNs > agenda.now()) {
                mailbox.setMuted(pacing);
                if (!pacing && !mailbox.isEmpty()) {
                    return 0;
                }
                return nextNs == Nanos.NEVER ? NO_DEADLINE : nextNs - agenda.now();
            }
        }
        return NO_DEADLINE;
    }

    private void pass() {
        agenda.beginPass();
        shipping.work(closing || mailbox.isFlushing() || session.isEnding());
        session.work();
        discovery.work();
        control.checkTimeouts();
        if (closing && buffer.ledger().isAllDecided()) {
            tidyUp();
        }
    }

    private void tidyUp() {
        Settings settings = buffer.settings();
        long patienceNs = Math.max(
                settings.delivery().maxBlockNs(),
                Nanos.ofMs(settings.connections().requestTimeoutMs()));
        tidyUntilNs = Math.min(tidyUntilNs, agenda.now() + patienceNs);
        if ((session.windDown() && shipping.windDown()) || agenda.reached(tidyUntilNs)) {
            stop(new KafkaException("The producer was closed"));
        }
    }

    @Override
    public boolean isStopped() {
        return stopped;
    }

    private void stop(KafkaException cause) {
        if (stopped) {
            return;
        }
        stopped = true;
        session.halt(cause);
        buffer.gate().engineStopped(cause);
        buffer.topics().forEach(topic -> topic.parking().failAll(cause));
        mailbox.deliver(reader);
        shipping.stop();
        control.close("the producer has stopped");
        buffer.budget().dropIdleArrays();
    }

    @Override
    public void crash(Throwable cause) {
        KafkaException failure = new KafkaException("The producer has died of " + cause, cause);
        buffer.gate().fail(failure);
        buffer.gate().engineStopped(failure);
        try {
            stop(failure);
        } catch (RuntimeException | Error again) {
            failure.addSuppressed(again);
        } finally {
            // The engine's own books may be what broke. The ledger knows every record without them.
            buffer.ledger().unfinished().forEach(pending -> pending.abandon(failure));
            LOG.error("Every pending record has failed, and so will later calls.", failure);
        }
    }

    private void dropIdleArrays() {
        if (agenda.now() >= lastBatchNs + QUIET_NS) {
            buffer.budget().dropIdleArrays();
        } else {
            quietTimer.fireBy(lastBatchNs + QUIET_NS);
        }
    }

    private final class Reader implements Mailbox.Reader {
        @Override
        public void batchOpened(Batch batch) {
            lastBatchNs = agenda.now();
            quietTimer.fireBy(lastBatchNs + QUIET_NS);
            shipping.add(batch);
        }

        @Override
        public void batchFilled(Lane lane) {
            shipping.filled(lane);
        }

        @Override
        public void topicWanted(Topic topic) {
            discovery.wanted(topic);
        }
    }
}
