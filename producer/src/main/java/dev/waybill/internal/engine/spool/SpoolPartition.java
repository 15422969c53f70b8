package dev.waybill.internal.engine.spool;

import dev.waybill.internal.buffer.SpoolTopic;
import dev.waybill.internal.engine.cluster.TopicConfigCheck;
import dev.waybill.internal.engine.cluster.TrackedTopic;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.connection.ErrorAdvice;
import dev.waybill.internal.engine.connection.Stalls;
import dev.waybill.internal.engine.connection.Timers;
import dev.waybill.internal.engine.produce.ProduceErrorPolicy;
import dev.waybill.internal.memory.MemoryBudget;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.PartitionLayout;
import dev.waybill.internal.spool.LoadedBatch;
import dev.waybill.internal.spool.PartitionFeed;
import dev.waybill.internal.spool.format.NumberedBatch;
import dev.waybill.internal.support.IntrusiveList;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Fetch;
import dev.waybill.internal.wire.Produce;
import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one partition of a spool may take its next step, and with whom. It has one request out at a time. Whatever
 * could change that ends in {@link #advance}. Nothing here expires or fails: what cannot go on waits, and says for what.
 */
final class SpoolPartition implements LogSearch.Listener {
    /** After this long, others may have appended so much that a search should start from a newer offset. */
    private static final long LOG_END_LASTS_NS = 60_000 * Nanos.PER_MS;

    private final EngineContext context;
    private final SpoolSender sender;
    private final PartitionFeed feed;
    private final TopicPartition partition;
    private final SpoolTopic entrance;
    private final NumberedBatches batches;
    private final Timers.Timer timer;
    private final IntrusiveList.Node<Runnable> watcherNode = new IntrusiveList.Node<>(this::advance);

    final IntrusiveList.Node<SpoolPartition> activeNode = new IntrusiveList.Node<>(this);
    final IntrusiveList.Node<SpoolPartition> waitingNode = new IntrusiveList.Node<>(this);

    /** Null while the partition is idle, or its cluster is not confirmed. */
    private @Nullable TrackedTopic topic;

    private @Nullable SpoolBroker offeredTo;
    private PartitionFeed.@Nullable Permit permit;
    private ProducerId producer = ProducerId.NONE;
    private int refusedBytes = Integer.MAX_VALUE;
    private boolean busy;
    private long logEndLastsUntilNs;
    private int failures;
    private long retryNs;
    private @Nullable String lastFailure;
    private long waitingSinceNs = Nanos.NEVER;

    SpoolPartition(EngineContext context, SpoolSender sender, PartitionFeed feed) {
        this.context = context;
        this.sender = sender;
        this.feed = feed;
        this.partition = feed.partition();
        this.entrance = sender.entrance.topic(partition.topic());
        this.batches = new NumberedBatches(feed, sender.spool().reports(), this);
        this.timer = context.timers().timer(this::onTimer);
    }

    TopicPartition partition() {
        return partition;
    }

    void numbered(int round, List<NumberedBatch> numbered) {
        if (round == batches.round()) {
            batches.add(numbered);
        }
        advance();
    }

    void loaded(NumberedBatch batch, @Nullable LoadedBatch content) {
        if ((permit == null || !batches.setContent(batch, content)) && content != null) {
            content.release();
            sender.spool().wakeUp();
        }
        advance();
    }

    /** Brings the partition up to date with whatever has changed. */
    void advance() {
        if (sender.isStopped()) {
            return;
        }
        boolean hasWork = batches.hasWork();
        if (hasWork) {
            sender.active.add(activeNode);
            waitingSinceNs = Math.min(waitingSinceNs, context.now());
            timer.fireBy(context.now() + Stalls.THRESHOLD_NS);
            follow();
        } else {
            progress();
            waitingSinceNs = Nanos.NEVER;
        }
        SpoolBroker leader = busy ? null : usableLeader();
        if (!busy && permit != null && (leader == null || permit.memory() != leader.memory)) {
            withdrawPermit();
        }
        boolean wantsTurn = hasWork && leader != null && context.now() >= retryNs && hasStep(leader);
        if (offeredTo != null && !(wantsTurn && offeredTo == leader)) {
            offeredTo.withdraw(this);
        }
        offeredTo = wantsTurn ? leader : null;
        if (offeredTo != null) {
            offeredTo.offer(this);
        } else if (context.now() < retryNs) {
            timer.fireBy(retryNs);
        }
    }

    private void follow() {
        if (topic == null && sender.cluster.isConfirmed()) {
            topic = sender.metadataUpdater.use(partition.topic());
            topic.watch(watcherNode);
        }
        if (topic != null && sender.publishLayout(partition.topic()) && !busy && batches.setTopicId(topic.id())) {
            logEndLastsUntilNs = 0;
        }
    }

    /** The leader, if nothing but its connection could keep a batch from going to it. */
    private @Nullable SpoolBroker usableLeader() {
        if (topic == null
                || !sender.cluster.isConfirmed()
                || topic.refusal() != null
                || topic.configCheck().holdsRecords()) {
            return null;
        }
        Endpoint leader = leader();
        return leader == null || !sender.producerIds.admits(partition) ? null : sender.broker(leader);
    }

    private @Nullable Endpoint leader() {
        PartitionLayout layout = topic == null ? null : topic.partition(partition.partition());
        return layout == null ? null : sender.metadataUpdater.broker(layout.leader());
    }

    private boolean hasStep(SpoolBroker leader) {
        return permit == null
                || !permit.equals(permitFor(leader))
                || batches.dueSearch(nowMs()) != null
                || batches.hasRefusal()
                || batches.next() != null;
    }

    private PartitionFeed.Permit permitFor(SpoolBroker leader) {
        if (producer.equals(ProducerId.NONE)) {
            producer = sender.producerIds.producer();
        }
        int topicLimit = Objects.requireNonNull(topic).configCheck().maxBatchBytes();
        int limit = Math.min(leader.largestBatchBytes(partition.topic()), refusedBytes / 2);
        return new PartitionFeed.Permit(
                producer, topicLimit == TopicConfigCheck.UNKNOWN ? limit : Math.min(limit, topicLimit), leader.memory);
    }

    /** Takes one step, with a broker whose connection is ready. {@link #advance} must follow. */
    void step(SpoolBroker broker) {
        LogSearch search = batches.dueSearch(nowMs());
        if (search != null) {
            withdrawPermit();
            busy = true;
            search.step(broker.connection());
        } else if (batches.hasRefusal()) {
            if (batches.settleRefusal()) {
                // The old numbers may have left a gap, so the new ones start afresh in another epoch.
                sender.producerIds.renew(producer);
                producer = ProducerId.NONE;
                permit = null;
            }
            sender.spool().wakeUp();
        } else if (batches.isEmpty() && permit == null && context.now() >= logEndLastsUntilNs) {
            busy = true;
            broker.askForLogEnd(this);
        } else {
            PartitionFeed.Permit current = permitFor(broker);
            if (!current.equals(permit)) {
                permit = current;
                feed.setPermit(current);
            }
            send(broker);
        }
    }

    private void send(SpoolBroker broker) {
        NumberedBatches.Batch batch = batches.next();
        if (batch == null) {
            return;
        }
        LoadedBatch content = Objects.requireNonNull(batch.content);
        RecordBatchBuilder builder = content.builder();
        if (broker.makeRoom(partition.topic(), builder.size())) {
            busy = true;
            batches.sending(nowMs());
            long queuedNs = Nanos.ofMs(Math.max(0, nowMs() - content.acceptedMs()));
            context.listener()
                    .batchSent(
                            partition.topic(),
                            builder.count(),
                            builder.plainSize(),
                            builder.size(),
                            builder.largestRecord(),
                            queuedNs);
            ByteBuffer bytes = builder.stamp(batch.numbers.producer(), batch.numbers.sequence(), false);
            broker.produce(
                    this,
                    new Produce.Part(partition, Objects.requireNonNull(topic).id(), bytes),
                    builder.count());
        }
    }

    /** Takes the log's end, or -1 if the leader would not say. An older offset then only makes a search longer. */
    void onLogEnd(long offset) {
        busy = false;
        logEndLastsUntilNs = context.now() + LOG_END_LASTS_NS;
        if (offset >= 0) {
            batches.setLogEnd(offset);
        }
        advance();
    }

    @Override
    public boolean onBatch(Fetch.BatchHeader header) {
        boolean found = batches.found(header);
        if (found) {
            progress();
        }
        return found;
    }

    @Override
    public void onStep(@Nullable String cause) {
        busy = false;
        if (cause != null) {
            sender.metadataUpdater.refresh();
            backOff(cause);
        }
        advance();
    }

    void onLost(KafkaException cause, boolean mayHaveArrived) {
        busy = false;
        retry(
                mayHaveArrived,
                cause instanceof TimeoutException ? ErrorCode.REQUEST_TIMED_OUT : ErrorCode.NETWORK_EXCEPTION,
                "a reply: " + cause.getMessage());
        advance();
    }

    void onAnswer(Produce.Result result, List<Endpoint> endpoints, Endpoint broker, short version) {
        busy = false;
        ErrorCode error = result.error();
        ProduceErrorPolicy policy = ProduceErrorPolicy.to(error, version);
        if (policy.action() == ProduceErrorPolicy.Action.SUCCEED) {
            batches.acknowledged(error == ErrorCode.NONE ? result.baseOffset() : -1);
            logEndLastsUntilNs = context.now() + LOG_END_LASTS_NS;
            progress();
        } else {
            NumberedBatches.Refusal refusal = refusal(result, policy.action());
            if (refusal != null) {
                batches.refuse(refusal);
            } else {
                retry(
                        policy.mayHaveWritten(),
                        error,
                        broker + " to accept it: " + ErrorAdvice.explain(error, result.message()));
            }
            if (refusal != null && refusal.errors().isEmpty() && !refusal.halve()) {
                backOff(broker + " to accept its numbers: " + ErrorAdvice.explain(error, result.message()));
            } else if (policy.action() == ProduceErrorPolicy.Action.REFRESH_AND_RETRY) {
                sender.metadataUpdater.refresh();
                retryNs =
                        sender.metadataUpdater.takeHint(Objects.requireNonNull(topic), result, endpoints) ? 0 : retryNs;
            }
        }
        advance();
    }

    /** Null if the same batch may be written later, if need be once someone has put a setting or a right in order. */
    private NumberedBatches.@Nullable Refusal refusal(Produce.Result result, ProduceErrorPolicy.Action action) {
        ErrorCode error = result.error();
        if (action == ProduceErrorPolicy.Action.RESEQUENCE || error == ErrorCode.INVALID_PRODUCER_EPOCH) {
            return NumberedBatches.Refusal.ofNumbers(error);
        } else if (action != ProduceErrorPolicy.Action.SPLIT
                && action != ProduceErrorPolicy.Action.DROP_INVALID_RECORDS) {
            return null;
        }
        RecordBatchBuilder batch = Objects.requireNonNull(Objects.requireNonNull(batches.next()).content)
                .builder();
        Map<Integer, String> errors = new HashMap<>();
        for (Produce.RecordError named : result.recordErrors()) {
            if (named.index() >= 0 && named.index() < batch.count()) {
                errors.put(named.index(), ErrorAdvice.explain(error, named.message()));
            }
        }
        if (batch.count() == 1) {
            errors.putIfAbsent(0, ErrorAdvice.explain(error, result.message()));
            return context.settings().delivery().stopOnFailure()
                    ? null
                    : new NumberedBatches.Refusal(error, false, errors);
        }
        if (action == ProduceErrorPolicy.Action.SPLIT) {
            refusedBytes = Math.min(refusedBytes, Math.max(2 * MemoryBudget.SMALLEST_BATCH_BYTES, batch.plainSize()));
            context.listener().batchSplit();
        }
        return new NumberedBatches.Refusal(error, errors.isEmpty(), errors);
    }

    private void retry(boolean mayHaveWritten, ErrorCode error, String waitingFor) {
        NumberedBatches.Batch batch = Objects.requireNonNull(batches.next());
        if (!sender.isStopped()) {
            sender.retryLog.retrying(partition, Integer.MAX_VALUE, error);
            context.listener().batchRetried(partition.topic(), batch.numbers.count());
        }
        batches.failed(mayHaveWritten);
        backOff(waitingFor);
    }

    private void backOff(String waitingFor) {
        lastFailure = waitingFor;
        retryNs = context.retryTime(failures++);
        withdrawPermit();
    }

    /** A partition that is not moving holds no memory, and numbers nothing that a crash would put in doubt. */
    private void withdrawPermit() {
        if (permit != null && !busy) {
            permit = null;
            batches.releaseContent();
            feed.setPermit(null);
        }
    }

    /** A connection has failed, which may be the leader's. */
    void connectionFailed(SpoolBroker broker) {
        if (permit != null && permit.memory() == broker.memory) {
            withdrawPermit();
            advance();
        }
    }

    private void progress() {
        failures = 0;
        lastFailure = null;
        waitingSinceNs = context.now();
        if (context.stalls().contains(partition)) {
            context.stalls().remove(partition);
            entrance.buffer(partition.partition()).setStalledSince(Nanos.NEVER);
        }
    }

    private void onTimer() {
        advance();
        if (sender.isStopped()) {
            return;
        } else if (waitingSinceNs == Nanos.NEVER) {
            idle();
        } else if (context.now() - waitingSinceNs >= Stalls.THRESHOLD_NS) {
            context.stalls().put(partition, waitingSinceNs, waitingFor());
            entrance.buffer(partition.partition()).setStalledSince(waitingSinceNs);
            if (topic != null) {
                // A silent leader may have been replaced, or a setting put right, and nobody would tell us.
                topic = sender.metadataUpdater.use(partition.topic());
                sender.metadataUpdater.refresh();
            }
        }
    }

    /** The permit is kept for a while, so that the next record need not wait for one. */
    private void idle() {
        if (permit != null && context.now() < logEndLastsUntilNs) {
            timer.fireBy(logEndLastsUntilNs);
            return;
        }
        permit = null;
        feed.setPermit(null);
        refusedBytes = Integer.MAX_VALUE;
        sender.active.remove(activeNode);
        if (topic != null) {
            topic.unwatch(watcherNode);
            topic = null;
        }
    }

    private long nowMs() {
        return context.shared().clock.epochMsSince(context.now());
    }

    private String waitingFor() {
        if (topic == null || !sender.cluster.isConfirmed()) {
            return sender.cluster.waitingFor();
        }
        KafkaException refusal = topic.refusal();
        PartitionLayout layout = topic.partition(partition.partition());
        Endpoint leader = leader();
        if (refusal != null) {
            return "this to be put right: " + refusal.getMessage();
        } else if (layout == null) {
            return topic.waitingFor(partition.partition());
        } else if (leader == null) {
            return "a leader: " + partition + " has no leader. Bring back one of brokers " + layout.replicas();
        } else if (topic.configCheck().holdsRecords()) {
            return "the settings of topic " + partition.topic() + " to be read";
        } else if (!sender.producerIds.admits(partition)) {
            return sender.producerIds.waitingFor();
        }
        String obstacle = sender.broker(leader).obstacle();
        if (obstacle != null || lastFailure != null) {
            return Objects.requireNonNullElse(obstacle, lastFailure);
        }
        return busy || offeredTo != null
                ? "a reply from " + leader
                : "the spool to pass its records on: its disk, its partitioner or its listener is slow";
    }
}
