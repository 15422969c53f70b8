package dev.waybill.internal.buffer;

import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.TopicLayout;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Where one topic's records go on their way to a spool. Until its partitions are known they share one buffer; from
 * then on they are partitioned at once, by the last layout that was seen, through any outage. Thread-safe.
 */
public final class SpoolTopic {
    /** A batch becomes one frame on disk, and so is what one damaged byte can cost. */
    private static final int LARGEST_BATCH_BYTES = 256 << 10;

    private static final int FEWEST_BATCHES_ON_DISK = 128;

    private final String name;
    private final Settings settings;
    private final ProducerMetadata metadata;
    private final @Nullable CustomPartitioner partitioner;
    private final Mailbox spoolMailbox;
    private final Random random;
    private final int batchLimit;
    private final Map<Integer, PartitionBuffer> buffers = new ConcurrentHashMap<>();
    private final AtomicInteger unpartitionedAppends = new AtomicInteger();
    private volatile Routing routing;

    SpoolTopic(
            String name,
            Settings settings,
            ProducerMetadata metadata,
            @Nullable CustomPartitioner partitioner,
            Mailbox spoolMailbox,
            Random random) {
        this.name = name;
        this.settings = settings;
        this.metadata = metadata;
        this.partitioner = partitioner;
        this.spoolMailbox = spoolMailbox;
        this.random = random;
        long diskShare = Objects.requireNonNull(settings.spool()).maxBytes() / FEWEST_BATCHES_ON_DISK;
        this.batchLimit = (int) Math.min(
                Math.min(LARGEST_BATCH_BYTES, diskShare), settings.batching().memoryBytes() / 8);
        TopicLayout unknown = new TopicLayout(name, List.of(), Map.of(), null);
        this.routing = new Routing(
                new PartitionBuffer[0], unknown, settings, random, null, unused -> buffer(Routing.ANY_PARTITION));
    }

    /** Its layout has no partitions until the topic {@link #isKnown}. */
    public Routing routing() {
        return routing;
    }

    public boolean isKnown() {
        return routing.partitionCount() > 0;
    }

    /** Whether every batch of unpartitioned records that this run will ever have has been opened. */
    public boolean takesNoMoreUnpartitioned() {
        return isKnown() && unpartitionedAppends.get() == 0;
    }

    /** The buffer of a partition, whether or not the topic has it. */
    public PartitionBuffer buffer(int partition) {
        return buffers.computeIfAbsent(
                partition, unused -> new PartitionBuffer(new TopicPartition(name, partition), batchLimit));
    }

    /** Takes the topic's latest layout. One thread at a time. */
    @SuppressWarnings("ReferenceEquality") // Each partition passes the same object on, which is too large to compare.
    public void setLayout(TopicLayout layout) {
        Routing previous = routing;
        if (layout != previous.layout()) {
            PartitionBuffer[] partitions = IntStream.range(
                            0, layout.partitions().size())
                    .mapToObj(this::buffer)
                    .toArray(PartitionBuffer[]::new);
            metadata.keep(layout);
            routing = new Routing(partitions, layout, settings, random, previous, this::buffer);
            spoolMailbox.wakeEngine();
        }
    }

    /**
     * The partition of a record that names none and was not partitioned by {@code send}, or {@link Routing#ANY_PARTITION}
     * if any will do. The topic must be known. This may run the application's partitioner.
     */
    public int partitionLate(byte @Nullable [] key, byte @Nullable [] value) {
        if (partitioner != null) {
            return partitioner.partition(name, key, key, value, value);
        }
        return key == null || settings.partitioning().ignoreKeys()
                ? Routing.ANY_PARTITION
                : Murmur2.partition(key, 0, key.length, routing.partitionCount());
    }

    /** Begins the append of an unpartitioned record, unless the topic has become known. {@link #leave} must follow. */
    boolean tryEnter() {
        unpartitionedAppends.incrementAndGet();
        if (isKnown()) {
            leave();
            return false;
        }
        return true;
    }

    void leave() {
        if (unpartitionedAppends.decrementAndGet() == 0 && isKnown()) {
            spoolMailbox.wakeEngine();
        }
    }
}
