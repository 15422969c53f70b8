package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.engine.cluster.TrackedTopic;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.Timers;
import dev.waybill.internal.engine.producerid.ProducerIdManager;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.PartitionLayout;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.IntrusiveList;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.Produce;
import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import java.util.Iterator;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one partition's next batch may go, and to whom. Whatever could change that ends in {@link #advance},
 * which offers the partition to a connection to its leader or withdraws it. An empty partition costs nothing.
 */
final class PartitionSender {
    private final EngineContext context;
    private final Sender sender;
    private final ProducerIdManager producerIds;
    private final Settings.Delivery delivery;
    private final PartitionBuffer partitionBuffer;
    private final TrackedTopic topic;
    private final Sequences sequences;
    private final PartitionQueue queue;
    private final ProduceErrorHandler errorHandler;
    private final StallDetector stallDetector;
    private final Timers.Timer timer;
    private final Runnable advance = this::advance;
    private final IntrusiveList.Node<Runnable> watcherNode = new IntrusiveList.Node<>(advance);
    final IntrusiveList.Node<PartitionSender> activeNode = new IntrusiveList.Node<>(this);
    final IntrusiveList.Node<PartitionSender> waitingNode = new IntrusiveList.Node<>(this);

    private boolean active;
    private int inFlight;
    private int topicGeneration;
    private @Nullable BrokerSender broker;
    private int positionAtBroker;
    private @Nullable ConnectionSender lastSentTo;
    private @Nullable ConnectionSender offeredTo;

    PartitionSender(EngineContext context, Sender sender, PartitionBuffer partitionBuffer, TrackedTopic topic) {
        this.context = context;
        this.sender = sender;
        this.producerIds = sender.producerIds();
        this.delivery = context.settings().delivery();
        this.partitionBuffer = partitionBuffer;
        this.topic = topic;
        this.topicGeneration = topic.generation();
        this.sequences = new Sequences(context, producerIds);
        this.queue = new PartitionQueue(context, producerIds, partitionBuffer, sequences);
        this.errorHandler =
                new ProduceErrorHandler(context, sender, partitionBuffer.partition(), topic, queue, sequences);
        this.stallDetector = new StallDetector(context, partitionBuffer);
        this.timer = context.timers().timer(this::onTimer);
    }

    TopicPartition partition() {
        return partitionBuffer.partition();
    }

    void add(ProducerBatch batch) {
        if (!active) {
            active = true;
            topic.watch(watcherNode);
            sender.activate(this);
            timer.fireBy(stallDetector.begin(batch));
        }
        timer.fireBy(batch.deadlineNs());
        queue.add(batch);
        advance();
    }

    /** Brings the partition up to date with whatever has changed. */
    void advance() {
        KafkaException refusal = producerIds.refusal() != null ? producerIds.refusal() : topic.refusal();
        if (refusal != null) {
            failWaiting(refusal);
        }
        if (delivery.idempotent()) {
            repairSequences();
        }
        if (sender.compressor().isEnabled()) {
            compressSealed();
        }
        OutgoingBatch next = next();
        ConnectionSender leader =
                next == null || next.compressionState == OutgoingBatch.CompressionState.COMPRESSING ? null : leader();
        if (offeredTo != null && offeredTo != leader) {
            offeredTo.withdraw(this);
        }
        offeredTo = leader;
        if (leader != null && next != null) {
            partitionBuffer.setLeader(leader.asLeader, leader.usefulBatchBytes());
            leader.offer(this, next.batch);
        }
        partitionBuffer.setQueuedBatches(queue.batches().size());
        if (active && queue.isEmpty()) {
            deactivate();
        }
    }

    /** Fails what is not in flight. What is will be answered, which may spare it from doubt. */
    void failWaiting(KafkaException cause) {
        queue.failWhere(outgoing -> !outgoing.isInFlight(), outgoing -> cause);
    }

    private void deactivate() {
        active = false;
        topic.unwatch(watcherNode);
        sender.deactivate(this);
        stallDetector.progress();
        errorHandler.clear();
    }

    private void repairSequences() {
        queue.settleOutOfSequence();
        if (topicGeneration != topic.generation()) {
            topicGeneration = topic.generation();
            sequences.unconfirm();
            // A transaction cannot change epoch midway. If the new topic objects to the numbers, it aborts.
            if (delivery.transactionalId() == null) {
                sequences.restart();
            }
        }
        if (inFlight == 0 && !queue.isEmpty() && sequences.isDueForNewEpoch(queue.batches())) {
            queue.failWhere(
                    OutgoingBatch::isInDoubt,
                    outgoing -> new OutOfOrderSequenceException("An earlier batch for " + partition()
                            + " was refused, so the broker can no longer say whether it has this one"));
            sequences.startNewEpoch(queue.batches());
        }
    }

    /** Starts on full batches before their turn comes. Only the newest few can still be waiting for that. */
    private void compressSealed() {
        for (Iterator<OutgoingBatch> newest = queue.batches().descendingIterator(); newest.hasNext(); ) {
            OutgoingBatch outgoing = newest.next();
            if (outgoing.compressionState != OutgoingBatch.CompressionState.PLAIN) {
                return;
            }
            if (outgoing.batch.isSealed()) {
                sender.compressor().compress(outgoing, advance);
            }
        }
    }

    private @Nullable OutgoingBatch next() {
        if (queue.isEmpty()
                || producerIds.refusal() != null
                || topic.configCheck().holdsRecords()) {
            return null;
        }
        ConnectionSender leader = leader();
        if (leader == null) {
            sender.metadataUpdater().refresh();
            return null;
        }
        // The answers on the last connection come first, or batches could overtake each other.
        if (inFlight > 0 && leader != lastSentTo) {
            return null;
        }
        if (!producerIds.admits(partition())) {
            // Between two transactions the broker may have dropped our state.
            sequences.unconfirm();
            return null;
        }
        if (context.now() < errorHandler.retryNs() && isLastBroker(leader)) {
            timer.fireBy(errorHandler.retryNs());
            return null;
        }
        OutgoingBatch next = delivery.idempotent() ? sequences.next(queue.batches(), inFlight) : firstWaiting();
        if (next != null && next.batch.isClosed() && !next.batch.isSealed()) {
            timer.fireBy(context.now() + PartitionQueue.SEAL_RETRY_NS);
            return null;
        }
        return next;
    }

    private @Nullable OutgoingBatch firstWaiting() {
        for (OutgoingBatch outgoing : queue.batches()) {
            if (!outgoing.isInFlight()) {
                return outgoing;
            }
        }
        return null;
    }

    /** The connection to the partition's leader that it should use now. */
    private @Nullable ConnectionSender leader() {
        PartitionLayout layout = topic.partition(partition().partition());
        Endpoint leader = layout == null ? null : sender.metadataUpdater().broker(layout.leader());
        if (leader == null) {
            return null;
        }
        if (broker == null || broker.retired || !broker.endpoint().equals(leader)) {
            broker = sender.senderFor(leader);
            positionAtBroker = broker.nextPosition();
        }
        return broker.connectionFor(positionAtBroker);
    }

    private boolean isLastBroker(ConnectionSender connection) {
        return lastSentTo != null && lastSentTo.endpoint().equals(connection.endpoint());
    }

    /** Ends the growth of the next batch, which starts its compression. */
    void sealNext() {
        OutgoingBatch outgoing = next();
        if (outgoing != null) {
            boolean unused = outgoing.batch.seal();
        }
        advance();
    }

    /** Returns the next batch, sealed, if it can go as it is. The caller must {@link #advance} afterwards. */
    @Nullable
    OutgoingBatch prepareNext(ConnectionSender connection) {
        OutgoingBatch outgoing = leader() == connection ? next() : null;
        if (outgoing == null || (sender.compressor().isEnabled() && !outgoing.batch.isSealed())) {
            return null;
        }
        if (!outgoing.batch.seal() || !sender.compressor().isCompressed(outgoing, advance)) {
            return null;
        }
        int bytes = outgoing.builder().size();
        boolean tooLarge = topic.configCheck().isTooLarge(bytes)
                || connection.isTooLarge(partition().topic(), bytes);
        if (tooLarge && outgoing.attempts() == 0 && outgoing.count() > 1) {
            queue.halve(outgoing);
            return null;
        }
        return outgoing;
    }

    /** Numbers a packed batch and puts it in flight. */
    Produce.Part dispatch(OutgoingBatch outgoing, ConnectionSender connection) {
        if (connection != lastSentTo) {
            sequences.unconfirm();
            lastSentTo = connection;
        }
        if (delivery.idempotent()) {
            sequences.assign(outgoing, inFlight);
        }
        outgoing.sentFirst = inFlight++ == 0;
        outgoing.onSent(connection.endpoint().nodeId());
        producerIds.batchSent();
        RecordBatchBuilder builder = outgoing.builder();
        long queuedNs = Math.max(0, context.now() - outgoing.batch.openedNs());
        context.listener()
                .batchSent(
                        partition().topic(),
                        builder.count(),
                        builder.plainSize(),
                        builder.size(),
                        builder.largestRecord(),
                        queuedNs);
        ProducerId producer = Objects.requireNonNullElse(outgoing.producer, ProducerId.NONE);
        int sequence = delivery.idempotent() ? outgoing.sequence : -1;
        return new Produce.Part(
                partition(), topic.id(), builder.stamp(producer, sequence, delivery.transactionalId() != null));
    }

    /** Takes the end of an attempt. */
    void settle(OutgoingBatch outgoing, Attempt attempt) {
        inFlight--;
        boolean expired = outgoing.isResolved();
        outgoing.onAttemptEnded(attempt.error(), attempt.mayHaveWritten());
        if (!expired && attempt.succeeded()) {
            if (delivery.idempotent()) {
                sequences.confirm(outgoing, attempt.baseOffset(), queue.batches());
            }
            stallDetector.progress();
            errorHandler.succeeded(outgoing);
            queue.succeed(outgoing, attempt.baseOffset(), attempt.appendTimeMs());
        } else if (!expired) {
            sequences.unconfirm();
            errorHandler.handle(outgoing, attempt);
        }
        advance();
    }

    private void onTimer() {
        if (!active) {
            return;
        }
        String waitingFor = waitingFor();
        queue.failWhere(
                outgoing -> outgoing.batch.deadlineNs() <= context.now(), outgoing -> expiry(outgoing, waitingFor));
        timer.fireBy(queue.reportOverdue());
        if (!queue.isEmpty()) {
            timer.fireBy(stallDetector.check(queue.batches().getFirst().batch, waitingFor));
            if (stallDetector.isStalled()) {
                // A silent leader may have been replaced, and nobody would tell us.
                sender.metadataUpdater().refresh();
            }
        }
        advance();
    }

    private TimeoutException expiry(OutgoingBatch outgoing, String waitingFor) {
        boolean unused = outgoing.batch.seal();
        return new TimeoutException("Expiring " + outgoing.count() + " record(s) for " + partition() + " after "
                + Nanos.toMs(context.now() - outgoing.batch.openedNs())
                + " ms (delivery.timeout.ms). It was waiting for "
                + waitingFor);
    }

    private String waitingFor() {
        PartitionLayout layout = topic.partition(partition().partition());
        ConnectionSender leader = leader();
        if (layout == null) {
            return topic.waitingFor(partition().partition());
        } else if (leader == null) {
            return "a leader: " + partition() + " has no leader. Bring back one of brokers " + layout.replicas();
        } else if (topic.configCheck().holdsRecords()) {
            return "the settings of topic " + partition().topic() + " to be read"
                    + (delivery.minCopies() > 0 ? ", without which waybill.min.copies lets nothing pass" : "");
        } else if (!producerIds.admits(partition())) {
            return producerIds.waitingFor();
        }
        String obstacle = leader.obstacle();
        String refusal = errorHandler.lastRefusal();
        if (obstacle == null && refusal != null) {
            return leader.endpoint() + " to accept it: " + refusal;
        }
        return obstacle != null
                ? obstacle
                : "a reply from "
                        + Objects.requireNonNullElse(lastSentTo, leader).endpoint();
    }
}
