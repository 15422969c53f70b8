package dev.waybill.internal.engine;

import dev.waybill.delivery.Health;
import dev.waybill.internal.buffer.Mailbox;
import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.cluster.MetadataUpdater;
import dev.waybill.internal.engine.connection.ClusterInfo;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.Stalls;
import dev.waybill.internal.engine.connection.Timers;
import dev.waybill.internal.engine.produce.Sender;
import dev.waybill.internal.engine.producerid.IdempotentIdManager;
import dev.waybill.internal.engine.producerid.ProducerIdManager;
import dev.waybill.internal.engine.producerid.TransactionManager;
import dev.waybill.internal.engine.producerid.TransactionState;
import dev.waybill.internal.engine.spool.SpoolSender;
import dev.waybill.internal.engine.telemetry.TelemetrySender;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.link.StateMachine;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.spool.Spool;
import dev.waybill.internal.support.Nanos;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The producer's state machine. Events and the time come in through {@link StateMachine}, on one thread; requests go out
 * through a {@link Network}. The few other methods say which thread may call them.
 */
public final class Engine implements StateMachine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    /** After this long without a new batch, what is kept for reuse is let go. */
    private static final long QUIET_NS = 5000 * Nanos.PER_MS;

    private final SharedState shared;
    private final Mailbox mailbox;
    private final Timers timers = new Timers();
    private final Stalls stalls = new Stalls();
    private final Timers.Timer quietTimer = timers.timer(this::dropIdleMemory);
    private final ControlChannel control;
    private final MetadataUpdater metadataUpdater;
    private final @Nullable TransactionState transactions;
    private final ProducerIdManager producerIds;
    private final Sender sender;
    private final @Nullable SpoolSender spoolSender;
    private final TroubleLog troubleLog;
    private final TelemetrySender telemetry;
    private final Mailbox.Reader reader = new Reader();
    private final AtomicBoolean probeRequested = new AtomicBoolean();

    private long lastBatchNs;
    private boolean closing;
    private long shutdownDeadlineNs = Nanos.NEVER;

    /** Whether the connections are closed, and only verdicts are left to give. */
    private boolean stopping;

    private boolean stopped;

    Engine(
            SharedState shared,
            ProducerCore.Environment environment,
            List<Endpoint> bootstrap,
            Consumer<String> clusterListener,
            Spool.@Nullable Environment spool) {
        EngineContext context = new EngineContext(
                shared,
                environment.network(),
                environment.workers(),
                timers,
                new ClusterInfo(),
                stalls,
                environment.random());
        Settings.Delivery delivery = shared.settings.delivery();
        String transactionalId = delivery.transactionalId();
        this.shared = shared;
        this.mailbox = shared.mailbox;
        this.control = new ControlChannel(context, bootstrap);
        this.metadataUpdater = new MetadataUpdater(context, control, clusterListener);
        if (transactionalId != null) {
            TransactionState state = new TransactionState(timers);
            this.transactions = state;
            this.producerIds = new TransactionManager(context, control, state, transactionalId);
        } else {
            this.transactions = null;
            this.producerIds =
                    delivery.idempotent() ? new IdempotentIdManager(context, control) : new ProducerIdManager(context);
        }
        this.sender = new Sender(context, metadataUpdater, producerIds);
        try {
            this.spoolSender =
                    spool == null ? null : new SpoolSender(context, control, metadataUpdater, producerIds, spool);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        this.troubleLog = new TroubleLog(context);
        this.telemetry = new TelemetrySender(context, control);
    }

    /** Any thread. */
    public TelemetrySender telemetry() {
        return telemetry;
    }

    /** Any thread. Null without {@code waybill.spool.dir}. */
    public @Nullable Spool spool() {
        return spoolSender == null ? null : spoolSender.spool();
    }

    /** Any thread. What callers post their transactions' commands to; null without a transactional id. */
    public @Nullable TransactionState transactions() {
        return transactions;
    }

    /** Any thread. An idle producer may have no connection that could fail, so this also has the cluster probed. */
    public Health health() {
        if (probeRequested.compareAndSet(false, true)) {
            mailbox.post(() -> {
                probeRequested.set(false);
                metadataUpdater.probe();
            });
        }
        long pending = shared.incomplete.totals().pending();
        List<Health.Stall> stalled = stalls.list(shared.clock.nanos());
        return new Health(
                pending,
                shared.budget.usedBytes(),
                stalled,
                Optional.ofNullable(spool()).map(spool -> spool.reports().status(stalled)));
    }

    /** Any thread. Takes no more records, delivers those that are buffered, and stops. */
    public void close() {
        shared.sendState.close();
        mailbox.post(() -> closing = true);
    }

    /** Any thread. Takes no more records, fails those that are buffered, and stops. */
    public void closeNow() {
        shared.sendState.close();
        mailbox.post(() -> stop(new KafkaException("Producer is closed forcefully.")));
    }

    /** Any thread. Something that the producer cannot do without has died. */
    public void crashSoon(Throwable cause) {
        mailbox.post(() -> crash(cause));
    }

    @Override
    public void setTime(long nowNs) {
        timers.setTime(nowNs);
    }

    @Override
    public long work() {
        // Commands are read once a turn. The clock and the sockets stand still in here, so senders must not prolong it.
        if (!stopped) {
            mailbox.deliver(reader);
        }
        while (!stopped) {
            timers.beginPass();
            if (stopping) {
                finishStopping();
            } else {
                pass();
            }
            boolean missedWakeUp = !stopping && sender.publishLingering();
            long nextNs = timers.nextNs();
            // Batches that a lingering broker's senders opened meanwhile have woken nobody.
            if (!stopped && missedWakeUp && !mailbox.isEmpty()) {
                return 0;
            } else if (!stopped && nextNs > timers.now()) {
                return nextNs == Nanos.NEVER ? NO_DEADLINE : nextNs - timers.now();
            }
        }
        return NO_DEADLINE;
    }

    private void pass() {
        sender.work(closing || mailbox.isFlushing() || producerIds.isEnding());
        if (spoolSender != null) {
            spoolSender.work();
        }
        producerIds.work();
        metadataUpdater.work();
        telemetry.work();
        control.checkTimeouts();
        troubleLog.work();
        if (closing && (spoolSender == null ? shared.incomplete.isAllDecided() : spoolSender.isDrainOver())) {
            shutDown();
        }
    }

    private void shutDown() {
        long maxWaitNs = Math.max(
                shared.settings.delivery().maxBlockNs(),
                Nanos.ofMs(shared.settings.connections().requestTimeoutMs()));
        shutdownDeadlineNs = Math.min(shutdownDeadlineNs, timers.now() + maxWaitNs);
        if ((producerIds.shutDown() && sender.shutDown() && telemetry.shutDown())
                || timers.reached(shutdownDeadlineNs)) {
            stop(new KafkaException("The producer was closed"));
        }
    }

    @Override
    public boolean isStopped() {
        return stopped;
    }

    private void stop(KafkaException cause) {
        if (!stopping) {
            stopping = true;
            producerIds.halt(cause);
            mailbox.deliver(reader);
            sender.stop();
            if (spoolSender != null) {
                spoolSender.stop();
            }
            telemetry.stop();
            control.close("the producer has stopped");
            timers.again();
        }
    }

    /** Records fail in slices, and a sender may be in the middle of an append, so stopping can take a few turns. */
    private void finishStopping() {
        if (spoolSender != null) {
            spoolSender.finishStopping();
        }
        if (shared.incomplete.isAllDecided()) {
            stopped();
        } else {
            boolean unused = timers.reached(timers.now() + Nanos.PER_MS);
        }
    }

    private void stopped() {
        stopped = true;
        shared.budget.pool().shrinkTo(0);
        shared.incomplete.sweep();
        shared.failureLog.close();
    }

    @Override
    public void crash(Throwable cause) {
        KafkaException failure = new KafkaException("The producer has died of " + cause, cause);
        shared.sendState.fail(failure);
        try {
            stop(failure);
        } catch (RuntimeException | Error again) {
            failure.addSuppressed(again);
        } finally {
            stopping = true;
            if (spoolSender != null) {
                spoolSender.spool().abandon();
            }
            shared.incomplete.abandonAll(failure);
            stopped();
            LOG.error("Every pending record has failed, and so will later calls.", failure);
        }
    }

    private void dropIdleMemory() {
        if (timers.now() >= lastBatchNs + QUIET_NS) {
            shared.budget.pool().shrinkTo(0);
            shared.incomplete.sweep();
        } else {
            quietTimer.fireBy(lastBatchNs + QUIET_NS);
        }
    }

    private final class Reader implements Mailbox.Reader {

        @Override
        public void batchOpened(ProducerBatch batch) {
            lastBatchNs = timers.now();
            quietTimer.fireBy(lastBatchNs + QUIET_NS);
            batch.queueInOrder(sender::add);
        }

        @Override
        public void batchFilled(PartitionBuffer partition) {
            sender.filled(partition);
        }

        @Override
        public void topicWanted(Topic topic, int partition, long sinceNs) {
            metadataUpdater.wanted(topic, partition, sinceNs, producerIds.refusal());
        }
    }
}
