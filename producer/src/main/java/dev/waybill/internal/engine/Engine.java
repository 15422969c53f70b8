package dev.waybill.internal.engine;

import dev.waybill.delivery.Health;
import dev.waybill.internal.buffer.Mailbox;
import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.buffer.RecordAccumulator;
import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.engine.cluster.ControlChannel;
import dev.waybill.internal.engine.cluster.MetadataUpdater;
import dev.waybill.internal.engine.connection.ClusterInfo;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.Timers;
import dev.waybill.internal.engine.produce.Sender;
import dev.waybill.internal.engine.produce.Stalls;
import dev.waybill.internal.engine.producerid.IdempotentIdManager;
import dev.waybill.internal.engine.producerid.ProducerIdManager;
import dev.waybill.internal.engine.producerid.TransactionManager;
import dev.waybill.internal.engine.producerid.TransactionState;
import dev.waybill.internal.link.Network;
import dev.waybill.internal.link.StateMachine;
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
 * The producer's state machine. Events and the time come in through {@link StateMachine}, on one thread; requests go
 * out through a {@link Network}. The few other methods say which thread may call them.
 */
public final class Engine implements StateMachine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    /** After this long without a new batch, the arrays kept for reuse are let go. */
    private static final long QUIET_NS = 5000 * Nanos.PER_MS;

    private final RecordAccumulator accumulator;
    private final Mailbox mailbox;
    private final Timers timers = new Timers();
    private final Timers.Timer quietTimer = timers.timer(this::dropIdleArrays);
    private final ControlChannel control;
    private final MetadataUpdater metadataUpdater;
    private final @Nullable TransactionState transactions;
    private final ProducerIdManager producerIds;
    private final Sender sender;
    private final Mailbox.Reader reader = new Reader();

    private long lastBatchNs;
    private boolean closing;
    private long shutdownDeadlineNs = Nanos.NEVER;
    private boolean stopped;

    /** Makes an engine. {@code clusterListener} is told the cluster's id, on the network thread, when that is news. */
    public Engine(
            RecordAccumulator accumulator,
            Network network,
            List<Endpoint> bootstrap,
            Random random,
            Consumer<String> clusterListener) {
        EngineContext context = new EngineContext(accumulator, network, timers, new ClusterInfo(), random);
        Settings.Delivery delivery = accumulator.settings().delivery();
        String transactionalId = delivery.transactionalId();
        this.accumulator = accumulator;
        this.mailbox = accumulator.mailbox();
        this.control = new ControlChannel(context, bootstrap);
        this.metadataUpdater = new MetadataUpdater(context, control, clusterListener);
        if (transactionalId != null) {
            TransactionState state = new TransactionState(accumulator);
            this.transactions = state;
            this.producerIds = new TransactionManager(context, control, state, transactionalId);
        } else {
            this.transactions = null;
            this.producerIds =
                    delivery.idempotent() ? new IdempotentIdManager(context, control) : new ProducerIdManager(context);
        }
        this.sender = new Sender(context, metadataUpdater, producerIds);
    }

    /** Any thread. Null without a transactional id. */
    public @Nullable TransactionState transactions() {
        return transactions;
    }

    /** Any thread. */
    public Health health() {
        List<Health.Stall> stalls = new ArrayList<>(accumulator.metadataStalls(Stalls.THRESHOLD_NS));
        stalls.addAll(sender.stalls().list(accumulator.clock().nanos()));
        stalls.sort(Comparator.comparing(Health.Stall::topic).thenComparingInt(Health.Stall::partition));
        return new Health(
                accumulator.incomplete().totals().pending(),
                accumulator.budget().usedBytes(),
                stalls);
    }

    /** Any thread. Takes no more records, delivers those that are buffered, and stops. */
    public void close() {
        accumulator.sendState().close();
        mailbox.post(() -> closing = true);
    }

    /** Any thread. Takes no more records, fails those that are buffered, and stops. */
    public void closeNow() {
        accumulator.sendState().close();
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
        // Mail is read once a turn. The clock and the sockets stand still in here, so senders must not prolong it.
        if (!stopped) {
            mailbox.deliver(reader);
        }
        while (!stopped) {
            pass();
            boolean lingering = sender.isLingering();
            long nextNs = timers.nextNs();
            if (!stopped && nextNs > timers.now()) {
                mailbox.setMuted(lingering);
                if (!lingering && !mailbox.isEmpty()) {
                    return 0;
                }
                return nextNs == Nanos.NEVER ? NO_DEADLINE : nextNs - timers.now();
            }
        }
        return NO_DEADLINE;
    }

    private void pass() {
        timers.beginPass();
        sender.work(closing || mailbox.isFlushing() || producerIds.isEnding());
        producerIds.work();
        metadataUpdater.work();
        control.checkTimeouts();
        if (closing && accumulator.incomplete().isAllDecided()) {
            shutDown();
        }
    }

    private void shutDown() {
        Settings settings = accumulator.settings();
        long maxWaitNs = Math.max(
                settings.delivery().maxBlockNs(),
                Nanos.ofMs(settings.connections().requestTimeoutMs()));
        shutdownDeadlineNs = Math.min(shutdownDeadlineNs, timers.now() + maxWaitNs);
        if ((producerIds.shutDown() && sender.shutDown()) || timers.reached(shutdownDeadlineNs)) {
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
        producerIds.halt(cause);
        accumulator.sendState().engineStopped(cause);
        accumulator.topics().forEach(topic -> topic.awaitingMetadata().failAll(cause));
        mailbox.deliver(reader);
        sender.stop();
        control.close("the producer has stopped");
        accumulator.budget().dropIdleArrays();
    }

    @Override
    public void crash(Throwable cause) {
        KafkaException failure = new KafkaException("The producer has died of " + cause, cause);
        accumulator.sendState().fail(failure);
        accumulator.sendState().engineStopped(failure);
        try {
            stop(failure);
        } catch (RuntimeException | Error again) {
            failure.addSuppressed(again);
        } finally {
            // The engine's own books may be what broke. The list of incomplete batches knows every record without them.
            accumulator.incomplete().unfinished().forEach(pending -> pending.abandon(failure));
            LOG.error("Every pending record has failed, and so will later calls.", failure);
        }
    }

    private void dropIdleArrays() {
        if (timers.now() >= lastBatchNs + QUIET_NS) {
            accumulator.budget().dropIdleArrays();
        } else {
            quietTimer.fireBy(lastBatchNs + QUIET_NS);
        }
    }

    private final class Reader implements Mailbox.Reader {
        @Override
        public void batchOpened(ProducerBatch batch) {
            lastBatchNs = timers.now();
            quietTimer.fireBy(lastBatchNs + QUIET_NS);
            sender.add(batch);
        }

        @Override
        public void batchFilled(PartitionBuffer partitionBuffer) {
            sender.filled(partitionBuffer);
        }

        @Override
        public void topicWanted(Topic topic) {
            metadataUpdater.wanted(topic);
        }
    }
}
