package dev.waybill.internal.buffer;

import dev.waybill.internal.completion.Exceptions;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.Signal;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A topic as senders see it: its {@link Routing} once the engine has learnt one, and the wait for it until then.
 *
 * <p>New routing is shown to senders only after the unrouted records that fit it are in their partition buffers, so
 * that nothing overtakes them. The monitor guards that hand-over and {@link AwaitingMetadata}'s queues; a send to a
 * known topic never takes it.
 */
public final class Topic {
    private final String name;
    private final RecordAccumulator accumulator;
    private final AwaitingMetadata awaitingMetadata;
    private final Signal changed = new Signal();
    private final List<PartitionBuffer> partitionBuffers = new ArrayList<>();

    private volatile @Nullable Routing shown;
    private volatile @Nullable Routing latest;
    private volatile int batchLimit;
    private volatile @Nullable KafkaException refusal;
    private volatile @Nullable KafkaException stopCause;
    private volatile @Nullable String absence;

    // What senders have asked for and not got.
    private int partitionsWanted;
    private long lackingSinceNs = Nanos.NEVER;
    private volatile long lastAskedNs;

    Topic(String name, RecordAccumulator accumulator, int batchLimit) {
        this.name = name;
        this.accumulator = accumulator;
        this.batchLimit = batchLimit;
        this.awaitingMetadata = new AwaitingMetadata(this, accumulator);
    }

    public String name() {
        return name;
    }

    public AwaitingMetadata awaitingMetadata() {
        return awaitingMetadata;
    }

    /** The size, uncompressed, beyond which a batch takes no further record. */
    public int batchLimit() {
        return batchLimit;
    }

    /** The routing if it is known and has this partition, else null. */
    public @Nullable Routing routing(int partition) {
        Routing routing = shown;
        return routing != null && routing.has(partition) ? routing : null;
    }

    /**
     * The routing, after waiting if need be. All callers share one wait: once the partition has been missing for
     * {@code max.block.ms}, they fail at once until it appears.
     */
    public Routing awaitRouting(int partition, long entryNs) {
        Routing routing = routing(partition);
        return routing != null
                ? routing
                : awaitRouting(
                        partition, entryNs, accumulator.settings().delivery().sendWaitNs());
    }

    /** As {@link #awaitRouting(int, long)}, with another limit to this caller's wait. */
    public Routing awaitRouting(int partition, long entryNs, long waitNs) {
        long fromNs = accumulator.clock().nanos();
        try {
            return awaitSlowly(partition, entryNs, waitNs);
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        } finally {
            accumulator
                    .listener()
                    .waited(ProducerListener.Wait.METADATA, accumulator.clock().nanos() - fromNs);
        }
    }

    private Routing awaitSlowly(int partition, long entryNs, long waitNs) throws InterruptedException {
        long sharedEndNs =
                ask(partition, entryNs) + accumulator.settings().delivery().maxBlockNs();
        while (true) {
            boolean inTime = changed.await(
                    () -> routing(partition) != null
                            || refusal != null
                            || accumulator.sendState().isShut(),
                    accumulator.clock(),
                    Math.min(sharedEndNs, entryNs + waitNs));
            Routing routing = routing(partition);
            if (routing != null) {
                return routing;
            }
            accumulator.sendState().checkStillAlive();
            checkNotRefused();
            if (!inTime) {
                throw new TimeoutException("Topic " + name + " not present in metadata after " + Nanos.toMs(waitNs)
                        + " ms. It is waiting for " + waitingFor(partition));
            }
        }
    }

    /** Notes that a partition is needed, and returns since when that has been so. */
    synchronized long ask(int partition, long nowNs) {
        lastAskedNs = nowNs;
        Routing known = latest;
        if (known != null && known.has(partition)) {
            return nowNs;
        }
        if (partition + 1L > partitionsWanted || lackingSinceNs == Nanos.NEVER) {
            partitionsWanted = (int) Math.min(Integer.MAX_VALUE, Math.max(partitionsWanted, partition + 1L));
            lackingSinceNs = Math.min(lackingSinceNs, nowNs);
            accumulator.mailbox().wanted(this);
        }
        return Math.min(lackingSinceNs, nowNs);
    }

    /** What a record for this partition is waiting for, to follow those words. */
    public String waitingFor(int partition) {
        Routing known = latest;
        if (known != null && !known.has(partition)) {
            return "partition " + partition + " to exist: topic " + name + " has " + known.partitionCount()
                    + " partition(s), numbered from 0. Add partitions or send to another";
        }
        String trouble = accumulator.clusterTrouble();
        String reason = trouble != null ? trouble : absence;
        return "metadata" + (reason == null ? "" : ": " + reason);
    }

    void checkNotRefused() {
        KafkaException cause = refusal;
        if (cause != null) {
            throw Exceptions.copyOf(cause);
        }
    }

    /**
     * Throws if an earlier failure has stopped the whole topic. A unrouted record can fail at any moment until the
     * routing is shown, so a sender must ask again once it has that.
     */
    public void checkNotStopped() {
        KafkaException cause = stopCause;
        if (cause != null) {
            throw Exceptions.copyOf(cause);
        }
    }

    synchronized void stop(KafkaException cause) {
        if (stopCause == null) {
            stopCause = cause;
        }
    }

    @Nullable
    Routing latest() {
        return latest;
    }

    /** Lets senders use the latest routing. */
    void showLatest() {
        shown = latest;
        changed.raise();
    }

    void releaseWaiters() {
        changed.raise();
    }

    synchronized long lackingSinceNs() {
        return lackingSinceNs;
    }

    synchronized int highestPartitionWanted() {
        return partitionsWanted - 1;
    }

    // The engine's side.

    /** The cluster has described the topic. */
    public synchronized void found(TopicLayout layout, long nowNs) {
        int count = layout.partitions().size();
        while (partitionBuffers.size() < count) {
            partitionBuffers.add(new PartitionBuffer(this, partitionBuffers.size(), accumulator));
        }
        Routing previous = latest;
        PartitionBuffer[] current = partitionBuffers.subList(0, count).toArray(PartitionBuffer[]::new);
        latest = new Routing(current, layout, accumulator.settings(), accumulator.random(), previous);
        refusal = null;
        absence = null;
        if (count >= partitionsWanted) {
            forgetWishes();
        } else if (previous == null || previous.partitionCount() != count) {
            lackingSinceNs = nowNs;
        }
        accumulator.layoutChanged();
        awaitingMetadata.setStalled(false);
        awaitingMetadata.placeThenShow();
    }

    /** The cluster does not have the topic now. {@code reason} says so, with the remedy. */
    public synchronized void missing(String reason) {
        hide();
        refusal = null;
        absence = reason;
        awaitingMetadata.setStalled(true);
    }

    /** The topic cannot be used until something is put right, so sends fail at once. */
    public void refuse(KafkaException cause) {
        synchronized (this) {
            hide();
            refusal = cause;
        }
        changed.raise();
        awaitingMetadata.failAll(cause);
    }

    /** The engine has stopped following an unused topic. The next send will ask for it afresh. */
    public synchronized void forget() {
        hide();
        refusal = null;
        absence = null;
        awaitingMetadata.setStalled(false);
        forgetWishes();
    }

    public void setBatchLimit(int bytes) {
        batchLimit = bytes;
    }

    /** Whether senders want partitions that the topic is not known to have. */
    public synchronized boolean isLacking() {
        return lackingSinceNs != Nanos.NEVER;
    }

    /** When a sender last found the routing wanting. */
    public long lastAskedNs() {
        return lastAskedNs;
    }

    private void hide() {
        if (latest != null) {
            latest = null;
            shown = null;
            accumulator.layoutChanged();
        }
    }

    /** Nobody has asked for the missing partitions in a long time, so the next to ask gets a whole wait. */
    public synchronized void forgetWishes() {
        partitionsWanted = 0;
        lackingSinceNs = Nanos.NEVER;
    }
}
