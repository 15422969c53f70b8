package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.engine.connection.Connection;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ResponseHandler;
import dev.waybill.internal.link.WrongBrokerException;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.IntrusiveList;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Produce;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the partitions that use one connection into requests. A broker serves a connection's requests one at a time, so
 * once any batch is due, every partition that has one to send comes along.
 *
 * <p>With compression, sealing and sending are separate steps. If a batch that came back from a worker took the open
 * ones along, they would come back in their turn and do the same, and no batch would ever grow.
 */
final class ConnectionSender {
    /** The longest that a compressed batch waits for others to be compressed. */
    private static final long COMPRESSION_WAIT_NS = 5 * Nanos.PER_MS;

    /** A busy broker with fewer requests than this behind the one that it has answered is keeping up. */
    private static final int BACKLOG_REQUESTS = 3;

    final PartitionBuffer.Leader asLeader = new PartitionBuffer.Leader();

    private final EngineContext context;
    private final Sender sender;
    private final BrokerSender broker;
    private final Settings settings;
    private final Connection connection;
    private final RequestSizeLimit sizeLimit;
    private final ServiceTime serviceTime = new ServiceTime();
    private final AdaptiveLinger linger;
    private final IntrusiveList<PartitionSender> waiting = new IntrusiveList<>();

    /** Whether a waiting batch can grow no further, so that nothing is gained by holding it. */
    private boolean anySealed;

    /** When the oldest waiting batch that can still grow was opened. */
    private long oldestOpenedNs = Nanos.NEVER;

    private long lastRequestNs = -COMPRESSION_WAIT_NS;

    ConnectionSender(EngineContext context, Sender sender, BrokerSender broker) {
        this.broker = broker;
        this.context = context;
        this.sender = sender;
        this.settings = context.settings();
        this.sizeLimit = new RequestSizeLimit(settings);
        this.connection = new Connection(context, broker.endpoint(), 0, this::connectionFailed);
        this.linger = new AdaptiveLinger(settings, serviceTime);
    }

    Endpoint endpoint() {
        return connection.endpoint();
    }

    Connection connection() {
        return connection;
    }

    @Nullable
    String obstacle() {
        return connection.obstacle();
    }

    /** Whether a batch of this size could not reach the broker even alone. The connection must be ready. */
    boolean isTooLarge(String topic, int batchBytes) {
        return sizeLimit.isTooLarge(
                RequestSizeLimit.partBytes(topic, batchBytes), connection.highestVersion(Api.PRODUCE));
    }

    int usefulBatchBytes() {
        return broker.batchSize.bytes(
                sender.activePartitions(), broker.roundTrip().nanos());
    }

    boolean hasWork() {
        return !waiting.isEmpty() || connection.inFlight() > 0;
    }

    void offer(PartitionSender partition, ProducerBatch next) {
        if (waiting.isEmpty()) {
            // This sender may have had its turn in the current pass.
            context.timers().again();
        }
        waiting.add(partition.waitingNode);
        if (next.isSealed()) {
            anySealed = true;
        } else {
            oldestOpenedNs = Math.min(oldestOpenedNs, next.openedNs());
        }
    }

    void withdraw(PartitionSender partition) {
        waiting.remove(partition.waitingNode);
        resetIfEmpty();
    }

    /** Has the waiting partitions choose their connection again. */
    void reassignWaiting() {
        waiting.members().forEach(PartitionSender::advance);
    }

    void hurry() {
        linger.relax();
    }

    /** Whether new batches would wait in any case, until a time at which the engine will have a pass. */
    boolean isLingering() {
        if (!isAutomatic()) {
            return false;
        }
        long nextCheckNs = linger.fitToMemory(context.now(), context.shared().budget);
        long dueNs = linger.dueNs(connection.inFlight(), broker.roundTrip().nanos());
        return !context.timers().reached(Math.min(nextCheckNs, dueNs));
    }

    /** Sends what is due. With {@code flushing}, everything is. */
    void work(boolean flushing) {
        if (waiting.isEmpty() || !connection.prepare()) {
            return;
        }
        if (settings.batching().compression().equals("zstd")
                && connection.highestVersion(Api.PRODUCE) < Produce.FIRST_VERSION_WITH_ZSTD) {
            failWaiting(ErrorCode.UNSUPPORTED_COMPRESSION_TYPE.exception(
                    endpoint() + " is too old for zstd, which needs Kafka 2.1: choose another compression.type"));
            return;
        }
        if (sender.compressor().isEnabled()) {
            sealAndSendApart(flushing);
            return;
        }
        while (canSend() && (anySealed || flushing || isDue())) {
            if (sendRequest()) {
                linger.startGap(context.now(), broker.connectionsInUse());
            }
        }
    }

    private void sealAndSendApart(boolean flushing) {
        if (canSend() && oldestOpenedNs != Nanos.NEVER && (flushing || isDue())) {
            oldestOpenedNs = Nanos.NEVER;
            waiting.members().forEach(PartitionSender::sealNext);
            linger.startGap(context.now(), broker.connectionsInUse());
        }
        if (anySealed && !awaitsCompression()) {
            while (canSend() && anySealed) {
                sendRequest();
            }
        }
    }

    private boolean canSend() {
        return !waiting.isEmpty()
                && connection.inFlight() < settings.connections().maxInFlight();
    }

    /** Batches that were sealed together come back from the workers one by one, and should still leave together. */
    private boolean awaitsCompression() {
        return sender.compressor().isBusy() && !context.timers().reached(lastRequestNs + COMPRESSION_WAIT_NS);
    }

    private boolean isDue() {
        if (isAutomatic()) {
            return !isLingering()
                    || (connection.inFlight() == 0 && context.shared().budget.isWanted());
        }
        return context.shared().budget.isWanted()
                || context.timers().reached(oldestOpenedNs + settings.batching().lingerNs());
    }

    private boolean isAutomatic() {
        return settings.batching().lingerNs() == Settings.AUTOMATIC;
    }

    /** Returns whether the request had room for every waiting partition. */
    private boolean sendRequest() {
        InFlightProduce request = new InFlightProduce();
        List<PartitionSender> visited = new ArrayList<>();
        while (!waiting.isEmpty()) {
            PartitionSender partition = waiting.first();
            OutgoingBatch outgoing = partition.prepareNext(this);
            if (outgoing != null && !request.add(partition, outgoing)) {
                anySealed = true;
                break;
            }
            waiting.remove(partition.waitingNode);
            visited.add(partition);
        }
        boolean tookAll = waiting.isEmpty();
        resetIfEmpty();
        request.send();
        visited.forEach(PartitionSender::advance);
        return tookAll;
    }

    private void resetIfEmpty() {
        if (waiting.isEmpty()) {
            anySealed = false;
            oldestOpenedNs = Nanos.NEVER;
        }
    }

    private void connectionFailed(KafkaException cause) {
        broker.connectionFailed();
        if (cause instanceof WrongBrokerException) {
            sender.metadataUpdater().rebootstrap();
        } else {
            sender.metadataUpdater().refresh();
        }
        // A failed login is retried: another broker has accepted the same credentials, and this one may be starting up.
        if (cause instanceof UnsupportedVersionException) {
            failWaiting(cause);
        }
    }

    private void failWaiting(KafkaException cause) {
        for (PartitionSender partition : waiting.members()) {
            partition.failWaiting(cause);
            partition.advance();
        }
    }

    /** One produce request, from its first batch to its end. */
    private final class InFlightProduce implements ResponseHandler<Produce.Reply> {
        private record Item(PartitionSender partition, OutgoingBatch outgoing) {}

        private final List<Item> items = new ArrayList<>();
        private final List<Produce.Part> parts = new ArrayList<>();
        private final long sentNs = context.now();
        private final short version = connection.highestVersion(Api.PRODUCE);
        private int bytes;
        private long plainBytes;
        private int records;
        private boolean anyFull;

        boolean add(PartitionSender partition, OutgoingBatch outgoing) {
            int size = RequestSizeLimit.partBytes(
                    partition.partition().topic(), outgoing.builder().size());
            if (!items.isEmpty() && size > sizeLimit.bytes(version) - bytes) {
                return false;
            }
            items.add(new Item(partition, outgoing));
            parts.add(partition.dispatch(outgoing, ConnectionSender.this));
            bytes += size;
            plainBytes += outgoing.builder().plainSize();
            records += outgoing.count();
            anyFull |= outgoing.isNearlyFull();
            return true;
        }

        void send() {
            if (parts.isEmpty()) {
                return;
            }
            int ceiling = sender.producerIds().produceVersionCeiling();
            for (Produce.Part part : parts) {
                if (part.topicId().equals(Uuid.ZERO_UUID)) {
                    ceiling = Math.min(ceiling, Produce.FIRST_VERSION_WITH_TOPIC_IDS - 1);
                }
            }
            lastRequestNs = sentNs;
            serviceTime.sent(sentNs);
            linger.count(plainBytes, parts.size());
            context.listener().produceSent(records);
            Settings.Delivery delivery = settings.delivery();
            int timeoutMs = settings.connections().requestTimeoutMs();
            connection.send(
                    new Produce.Call(delivery.transactionalId(), delivery.acks(), timeoutMs, parts), ceiling, this);
        }

        @Override
        public void onReply(Produce.Reply reply) {
            // Judged before the verdicts go out, since a caller who waited for one will send again at once.
            if (waiting.isEmpty()
                    && !sender.compressor().isBusy()
                    && context.shared().mailbox.isEmpty()) {
                linger.relax();
            }
            measure(reply.throttleMs());
            context.listener().produceAnswered(endpoint().nodeId(), context.now() - sentNs, reply.throttleMs());
            context.shared().callbacks.gather(() -> settleEach(reply));
        }

        private void settleEach(Produce.Reply reply) {
            for (int i = 0; i < items.size(); i++) {
                Item item = items.get(i);
                Produce.Result result = reply.results().get(i);
                item.partition()
                        .settle(item.outgoing(), new Attempt.Answered(endpoint(), version, result, reply.endpoints()));
            }
        }

        private void measure(int throttleMs) {
            broker.roundTrip().answered(sentNs, context.now(), serviceTime.lastReplyNs(), bytes, connection.setupNs());
            long roundTripNs = broker.roundTrip().nanos();
            long serviceNs = serviceTime.answered(sentNs, context.now(), roundTripNs, connection.inFlight());
            broker.batchSize.answered(roundTripNs + serviceNs, bytes);
            boolean halfFull = context.shared().budget.isHalfFull();
            if (throttleMs > 0) {
                broker.throttled(throttleMs);
            } else if (anyFull || halfFull) {
                boolean backlog = halfFull || connection.inFlight() >= BACKLOG_REQUESTS;
                broker.servedUnderLoad(serviceNs, backlog && items.size() > 1);
            }
        }

        @Override
        public void onSentOneWay() {
            settleAll(new Attempt.HandedOver());
        }

        @Override
        public void onLost(KafkaException cause, boolean mayHaveArrived) {
            settleAll(new Attempt.Lost(cause, mayHaveArrived));
        }

        private void settleAll(Attempt attempt) {
            items.forEach(item -> item.partition().settle(item.outgoing(), attempt));
        }
    }
}
