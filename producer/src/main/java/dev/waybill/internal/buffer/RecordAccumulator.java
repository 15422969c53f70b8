package dev.waybill.internal.buffer;

import dev.waybill.delivery.Health;
import dev.waybill.delivery.Outcome;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.wire.batch.HeaderBlock;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** Everything that sending threads share with the engine: the topics, the memory, the send state and the mailbox. */
public final class RecordAccumulator {
    /** A batch grows to this with load, unless the user or the topic sets a limit. */
    private static final int AUTOMATIC_BATCH_BYTES = 256 << 10;

    /** With acks=0 a refusal is never heard, so batches stay at Kafka's size until the topic's limit is known. */
    private static final int UNHEARD_BATCH_BYTES = 16 << 10;

    private final Settings settings;
    private final IncompleteBatches incomplete;
    private final Mailbox mailbox;
    private final Executor workers;
    private final ProducerListener listener;
    private final Random random;
    private final MemoryBudget budget;
    private final Deadlines deadlines;
    private final SendState sendState = new SendState(this::releaseWaiters);
    private final Map<String, Topic> topics = new ConcurrentHashMap<>();
    private final AtomicLong layoutVersion = new AtomicLong();
    private final int largestRecordBytes;
    private volatile @Nullable String clusterTrouble;
    private Consumer<Exception> failureListener = error -> {};

    /** Makes an empty buffer. {@code workers} run what must stay off both the network and the callback thread. */
    public RecordAccumulator(
            Settings settings,
            IncompleteBatches incomplete,
            Mailbox mailbox,
            Executor workers,
            ProducerListener listener,
            Random random) {
        Settings.Batching batching = settings.batching();
        this.settings = settings;
        this.incomplete = incomplete;
        this.mailbox = mailbox;
        this.workers = workers;
        this.listener = listener;
        this.random = random;
        this.budget = new MemoryBudget(batching.memoryBytes(), incomplete.callbacks(), mailbox);
        this.deadlines = new Deadlines(settings.delivery().timeoutNs());
        this.largestRecordBytes = (int) Math.min(batching.recordBytes(), batching.memoryBytes());
    }

    public Topic topic(String name) {
        Topic topic = topics.get(name);
        return topic != null ? topic : topics.computeIfAbsent(name, this::newTopic);
    }

    private Topic newTopic(String name) {
        boolean unheard = settings.delivery().acks() == 0 && settings.batching().batchBytes() == Settings.AUTOMATIC;
        return new Topic(name, this, unheard ? Math.min(UNHEARD_BATCH_BYTES, batchCeiling()) : batchCeiling());
    }

    /** The largest batch that the producer's own settings allow. Several must fit the budget, or none could move. */
    public int batchCeiling() {
        Settings.Batching batching = settings.batching();
        int asked = batching.batchBytes() == Settings.AUTOMATIC ? AUTOMATIC_BATCH_BYTES : batching.batchBytes();
        return (int) Math.min(Math.min(asked, batching.recordBytes()), batching.memoryBytes() / 4);
    }

    /** The room to reserve for a record, or RecordTooLargeException. A null key or value has length -1. */
    public int checkedSize(int keyLength, int valueLength, HeaderBlock headers) {
        long bytes = RecordBatchBuilder.maxRecordSize(keyLength, valueLength, headers);
        if (bytes + RecordBatchBuilder.HEADER_BYTES > largestRecordBytes) {
            throw tooLarge(bytes + RecordBatchBuilder.HEADER_BYTES);
        }
        return (int) bytes;
    }

    private RecordTooLargeException tooLarge(long bytes) {
        Settings.Batching batching = settings.batching();
        String limit = bytes > batching.recordBytes()
                ? "max.request.size (" + batching.recordBytes() + ")"
                : "buffer.memory (" + batching.memoryBytes() + ")";
        return Failure.unsent(true)
                .attachTo(new RecordTooLargeException("The record is " + bytes + " bytes when serialized, more than "
                        + limit + ". Send less, or raise that setting."));
    }

    BufferExhaustedException exhausted(String destination, MemoryAccount account, long bytes, long waitedNs) {
        listener.bufferExhausted();
        String why = account.stalled ? destination + " is stalled, see health()" : "records or callbacks are behind";
        return Failure.noRoom(() -> budget.whenRoom(account, bytes))
                .attachTo(new BufferExhaustedException("No room for a record for " + destination + " within "
                        + Nanos.toMs(waitedNs) + " ms: " + budget.usedBytes() + " of " + budget.totalBytes()
                        + " bytes are in use and " + why + ". Send more slowly, or raise buffer.memory."));
    }

    /** Sets who hears of each record that fails before it reaches the engine. Call it before the first send. */
    public void onFailure(Consumer<Exception> listener) {
        failureListener = listener;
    }

    /** Gives its verdict to a record that was never buffered. The caller reports it. */
    public void refuse(String topic, Exception error) {
        Failure.unsent(false).attachTo(error);
        incomplete.count(topic, 1, Outcome.NOT_WRITTEN);
    }

    /**
     * Lets a record's failure outside the engine doom its transaction and, if so configured, stop its successors.
     *
     * @param quiet whether it goes to a future or callback, which nobody may read; an exception thrown at the caller
     *     leaves the transaction open, as in KafkaProducer
     * @return what later records fail with, or null if they go on
     */
    public @Nullable KafkaException noteFailure(
            Topic topic, @Nullable PartitionBuffer partitionBuffer, Exception error, boolean quiet) {
        if (quiet) {
            failureListener.accept(error);
        }
        return stopAfter(topic, partitionBuffer, error);
    }

    /**
     * Applies {@code waybill.stop.on.failure}: to the partition buffer, or to the topic if the record had no partition
     * buffer yet.
     */
    public @Nullable KafkaException stopAfter(Topic topic, @Nullable PartitionBuffer partitionBuffer, Exception error) {
        if (!settings.delivery().stopOnFailure()) {
            return null;
        }
        // An ApiException, so that send puts it in the future and does not throw it.
        KafkaException stopped = new ApiException(
                "An earlier record for "
                        + (partitionBuffer == null ? "topic " + topic.name() : partitionBuffer.partition())
                        + " failed, and waybill.stop.on.failure lets none pass it. Close the producer, and send again"
                        + " from that record with a new one. It failed with: " + error.getMessage(),
                error);
        if (partitionBuffer == null) {
            topic.stop(stopped);
        } else {
            partitionBuffer.stop(stopped);
        }
        return stopped;
    }

    /** The topics for which someone has waited at least {@code thresholdNs} and has not long given up. */
    public List<Health.Stall> metadataStalls(long thresholdNs) {
        long nowNs = clock().nanos();
        List<Health.Stall> stalls = new ArrayList<>();
        for (Topic topic : topics.values()) {
            long sinceNs = topic.lackingSinceNs();
            boolean awaited = nowNs - topic.lastAskedNs() <= settings.delivery().sendWaitNs() + thresholdNs
                    || !topic.awaitingMetadata().isEmpty();
            if (sinceNs <= nowNs - thresholdNs && awaited) {
                String reason = topic.waitingFor(topic.highestPartitionWanted());
                stalls.add(new Health.Stall(topic.name(), -1, Duration.ofNanos(nowNs - sinceNs), reason));
            }
        }
        return stalls;
    }

    /** The topics whose partitions are known. */
    public List<TopicLayout> layouts() {
        List<TopicLayout> layouts = new ArrayList<>();
        for (Topic topic : topics.values()) {
            Routing routing = topic.latest();
            if (routing != null) {
                layouts.add(routing.layout());
            }
        }
        return layouts;
    }

    /** A number that changes whenever {@link #layouts} does. */
    public long layoutVersion() {
        return layoutVersion.get();
    }

    void layoutChanged() {
        layoutVersion.incrementAndGet();
    }

    /** Says why the cluster cannot be asked for metadata, or null if it can. */
    public void setClusterTrouble(@Nullable String trouble) {
        clusterTrouble = trouble;
    }

    @Nullable
    String clusterTrouble() {
        return clusterTrouble;
    }

    private void releaseWaiters() {
        budget.close();
        topics.values().forEach(Topic::releaseWaiters);
    }

    public Collection<Topic> topics() {
        return topics.values();
    }

    public Settings settings() {
        return settings;
    }

    public IncompleteBatches incomplete() {
        return incomplete;
    }

    public Clock clock() {
        return incomplete.clock();
    }

    public Mailbox mailbox() {
        return mailbox;
    }

    public SendState sendState() {
        return sendState;
    }

    public MemoryBudget budget() {
        return budget;
    }

    public Executor workers() {
        return workers;
    }

    public ProducerListener listener() {
        return listener;
    }

    public Random random() {
        return random;
    }

    Deadlines deadlines() {
        return deadlines;
    }
}
