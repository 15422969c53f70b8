package dev.waybill.internal.buffer;

import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.support.Nanos;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Places records without a key: on one partition for about a batch's worth of bytes, then on another. Counting bytes
 * and not batches keeps a slow broker, whose batches grow larger, from drawing more than its share.
 */
final class StickyPartitioner {
    /** Kafka's default batch size, so that records spread as they do there when the size is left to us. */
    private static final int AUTOMATIC_STAY_BYTES = 16 << 10;

    private static final int DRAWS = 16;

    private final PartitionBuffer[] candidates;
    private final Settings.Partitioning settings;
    private final long stayBytes;
    private final Random random;
    private volatile @Nullable Stay stay;

    StickyPartitioner(PartitionBuffer[] partitionBuffers, TopicLayout layout, Settings all, Random random) {
        int batchBytes = all.batching().batchBytes();
        this.settings = all.partitioning();
        this.stayBytes = batchBytes == Settings.AUTOMATIC ? AUTOMATIC_STAY_BYTES : Math.max(1, batchBytes);
        this.random = random;
        String rack = settings.preferredRack();
        PartitionBuffer[] led = narrow(partitionBuffers, layout, leader -> true);
        this.candidates = rack == null ? led : narrow(led, layout, leader -> rack.equals(leader.rack()));
    }

    /** Those whose leader passes the test, or all if none does. */
    private static PartitionBuffer[] narrow(
            PartitionBuffer[] partitionBuffers, TopicLayout layout, Predicate<Endpoint> test) {
        PartitionBuffer[] passing = Arrays.stream(partitionBuffers)
                .filter(partitionBuffer -> {
                    Endpoint leader =
                            layout.leaderOf(partitionBuffer.partition().partition());
                    return leader != null && test.test(leader);
                })
                .toArray(PartitionBuffer[]::new);
        return passing.length == 0 ? partitionBuffers : passing;
    }

    /** Carries a stay over from the previous metadata, so that a refresh does not cut a batch short. */
    void continueFrom(StickyPartitioner previous) {
        Stay earlier = previous.stay;
        if (earlier != null && Arrays.asList(candidates).contains(earlier.partitionBuffer())) {
            stay = earlier;
        }
    }

    /** Threads that race to move on each draw a partition buffer, and the last one's stands. That is as good as any. */
    PartitionBuffer next(long nowNs) {
        Stay current = stay;
        if (current != null && !isOver(current) && !isAvoided(current.partitionBuffer(), nowNs)) {
            return current.partitionBuffer();
        }
        PartitionBuffer partitionBuffer = draw(nowNs);
        if (settings.adaptive()) {
            // The shorter queue of two draws favours fast brokers, at a cost that does not grow with the partitions.
            PartitionBuffer other = draw(nowNs);
            partitionBuffer = other.queuedBatches() < partitionBuffer.queuedBatches() ? other : partitionBuffer;
        }
        stay = new Stay(partitionBuffer, partitionBuffer.appendedBytes());
        return partitionBuffer;
    }

    private boolean isOver(Stay current) {
        long bytes = current.partitionBuffer().appendedBytes() - current.fromBytes();
        // Prefer to leave between batches, so that no nearly empty one is left behind to linger.
        return bytes >= 2 * stayBytes
                || (bytes > stayBytes / 2 && !current.partitionBuffer().hasOpenBatch());
    }

    private PartitionBuffer draw(long nowNs) {
        PartitionBuffer partitionBuffer = candidates[random.nextInt(candidates.length)];
        for (int i = 1; i < DRAWS && isAvoided(partitionBuffer, nowNs); i++) {
            partitionBuffer = candidates[random.nextInt(candidates.length)];
        }
        return partitionBuffer;
    }

    private boolean isAvoided(PartitionBuffer partitionBuffer, long nowNs) {
        long sinceNs = partitionBuffer.stalledSinceNs();
        return sinceNs != Nanos.NEVER && settings.adaptive() && nowNs - sinceNs >= settings.availabilityTimeoutNs();
    }

    private record Stay(PartitionBuffer partitionBuffer, long fromBytes) {}
}
