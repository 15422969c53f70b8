package dev.waybill.internal.buffer;

import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.TopicLayout;
import java.util.Random;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A topic's partition buffers as of one metadata reply, and the built-in ways to choose among them. */
public final class Routing {
    /** Stands for the partition of a record that leaves the choice to the producer. */
    public static final int ANY_PARTITION = -1;

    private final PartitionBuffer[] partitionBuffers;
    private final TopicLayout layout;
    private final boolean ignoreKeys;
    private final StickyPartitioner sticky;

    /** With a spool, where records go for which there is no partition yet. */
    private final @Nullable IntFunction<PartitionBuffer> missing;

    Routing(
            PartitionBuffer[] partitionBuffers,
            TopicLayout layout,
            Settings settings,
            Random random,
            @Nullable Routing previous) {
        this(partitionBuffers, layout, settings, random, previous, null);
    }

    Routing(
            PartitionBuffer[] partitionBuffers,
            TopicLayout layout,
            Settings settings,
            Random random,
            @Nullable Routing previous,
            @Nullable IntFunction<PartitionBuffer> missing) {
        this.missing = missing;
        this.partitionBuffers = partitionBuffers;
        this.layout = layout;
        this.ignoreKeys = settings.partitioning().ignoreKeys();
        this.sticky = new StickyPartitioner(partitionBuffers, layout, settings, random);
        if (previous != null) {
            sticky.continueFrom(previous.sticky);
        }
    }

    public TopicLayout layout() {
        return layout;
    }

    /** Whether the topic has this partition. It always has {@link #ANY_PARTITION}. */
    public boolean has(int partition) {
        return partition < partitionBuffers.length;
    }

    /**
     * The partition buffer of a partition that the topic {@link #has}: the one named, else the key's, else the sticky
     * one. A spool's routing has a buffer for any partition.
     */
    public PartitionBuffer partitionBuffer(
            int partition, byte @Nullable [] key, int keyOffset, int keyLength, long nowNs) {
        if (missing != null && !has(Math.max(0, partition))) {
            return missing.apply(partition);
        }
        if (partition != ANY_PARTITION) {
            return partitionBuffers[partition];
        }
        return key == null || ignoreKeys
                ? sticky.next(nowNs)
                : partitionBuffers[Murmur2.partition(key, keyOffset, keyLength, partitionBuffers.length)];
    }

    /** Zero if a spool takes the topic's records before it is known. */
    public int partitionCount() {
        return partitionBuffers.length;
    }
}
