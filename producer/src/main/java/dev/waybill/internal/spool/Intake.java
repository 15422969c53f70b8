package dev.waybill.internal.spool;

import dev.waybill.delivery.Outcome;
import dev.waybill.internal.buffer.Mailbox;
import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.buffer.SpoolEntrance;
import dev.waybill.internal.buffer.Topic;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.Verdict;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.support.Nanos;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The batches that senders have opened, from then until their verdicts. The spool's thread takes them in their order.
 * The network thread keeps their deadlines while the disk holds that one up, so no lock is held across a write.
 */
final class Intake implements Mailbox.Reader {
    private final SharedState shared;
    private final SpoolEntrance entrance;
    private final Deque<ProducerBatch> waiting = new ArrayDeque<>();

    /** Taken for a group. One that has its verdict already keeps its bytes until the write is over. */
    private final Deque<ProducerBatch> writing = new ArrayDeque<>();

    /** Under {@code waybill.stop.on.failure}, what the batches that follow a failed one fail with. */
    private final Map<TopicPartition, KafkaException> stopped = new HashMap<>();

    private boolean abandoned;

    Intake(SharedState shared, SpoolEntrance entrance) {
        this.shared = shared;
        this.entrance = entrance;
    }

    @Override
    public void batchOpened(ProducerBatch batch) {
        batch.queueInOrder(waiting::add);
    }

    @Override
    public void batchFilled(PartitionBuffer partition) {}

    @Override
    public void topicWanted(Topic topic, int partition, long sinceNs) {}

    /** What a batch will take on disk, from above. */
    private static long bytesOf(ProducerBatch batch) {
        return SpoolLog.costOf(
                batch.partitionBuffer().partition().topic(), batch.builder().size());
    }

    /** What the next batch will take on disk, or 0 if there is none. It is a hint until that is sealed. */
    synchronized long nextBytes() {
        collect();
        return waiting.isEmpty() ? 0 : bytesOf(waiting.getFirst());
    }

    synchronized boolean holdsUnpartitioned(String topic) {
        collect();
        return waiting.stream()
                .map(batch -> batch.partitionBuffer().partition())
                .anyMatch(new TopicPartition(topic, QueueId.UNPARTITIONED)::equals);
    }

    private void collect() {
        entrance.mailbox.deliver(this);
        if (abandoned) {
            waiting.clear();
        }
    }

    /** Takes batches for a group until they reach {@code enoughBytes}, or their total would not fit. */
    synchronized List<ProducerBatch> take(long enoughBytes, LongPredicate fits) {
        collect();
        long bytes = 0;
        while (bytes < enoughBytes && !waiting.isEmpty() && waiting.getFirst().seal()) {
            ProducerBatch batch = waiting.getFirst();
            KafkaException stopCause =
                    stopped.isEmpty() ? null : stopCause(batch.partitionBuffer().partition());
            if (stopCause != null) {
                failFirst(stopCause, Failure.unsent(false));
            } else if (fits.test(bytes + bytesOf(batch))) {
                bytes += bytesOf(batch);
                writing.add(waiting.removeFirst());
            } else {
                break;
            }
        }
        return List.copyOf(writing);
    }

    private @Nullable KafkaException stopCause(TopicPartition partition) {
        return stopped.getOrDefault(
                partition, stopped.get(new TopicPartition(partition.topic(), QueueId.UNPARTITIONED)));
    }

    /** What was taken has been synced. */
    synchronized void succeed() {
        endWrite(batch -> decide(batch, Verdict.written(-1, -1)));
    }

    /** What was taken may be on disk, or may not. */
    synchronized void doubt(KafkaException cause) {
        endWrite(batch -> fail(batch, cause, Failure.after(Outcome.UNKNOWN, 0, -1, null, false)));
    }

    /** What was taken is certainly not on disk, and waits again. */
    synchronized void putBack() {
        while (!writing.isEmpty() && isUndecided(writing.getLast())) {
            waiting.addFirst(writing.removeLast());
        }
        endWrite(batch -> fail(batch, new KafkaException("A write to the spool failed"), Failure.unsent(false)));
    }

    private void endWrite(Consumer<ProducerBatch> verdict) {
        for (ProducerBatch batch = writing.poll(); batch != null; batch = writing.poll()) {
            if (isUndecided(batch)) {
                verdict.accept(batch);
            }
            batch.batchBuffer().release();
        }
    }

    private boolean isUndecided(ProducerBatch batch) {
        return !abandoned && !batch.batchResult().isDecided();
    }

    /** Fails the batches whose {@code delivery.timeout.ms} is over. */
    synchronized void expire(long nowNs, String location) {
        failWhere(
                batch -> batch.deadlineNs() <= nowNs,
                batch -> new TimeoutException("Expiring " + batch.builder().count() + " record(s) after "
                        + Nanos.toMs(nowNs - batch.openedNs()) + " ms (delivery.timeout.ms). It was waiting for the"
                        + " disk of the spool in " + location));
    }

    /** Fails the batches that have waited for room as long as they may, and returns when the next one has. */
    synchronized long refuseOverdue(long nowNs, String waitingFor) {
        long waitNs = shared.settings.delivery().sendWaitNs();
        long nextNs = Nanos.NEVER;
        // A batch whose sender first waited for memory is due before some that were opened ahead of it. Within a
        // partition verdicts keep their order, which only the deadlines are sure to respect.
        Set<PartitionBuffer> stillWaiting = new HashSet<>();
        for (int left = waiting.size(); left > 0; left--) {
            ProducerBatch first = waiting.getFirst();
            long refusalNs = stillWaiting.contains(first.partitionBuffer()) ? Nanos.NEVER : first.openedNs() + waitNs;
            long dueNs = Math.min(first.deadlineNs(), refusalNs);
            if (dueNs <= nowNs && first.seal()) {
                failFirst(entrance.noRoom(waitingFor, waitNs), entrance.noRoomFailure());
            } else {
                stillWaiting.add(first.partitionBuffer());
                nextNs = Math.min(nextNs, Math.max(dueNs, nowNs + Nanos.PER_MS));
                waiting.addLast(waiting.removeFirst());
            }
        }
        return nextNs;
    }

    /** Fails every batch, except one that a sender is still adding to. */
    synchronized void failAll(KafkaException cause) {
        failWhere(batch -> true, batch -> cause);
    }

    /** The engine has died, and gives the remaining verdicts itself. */
    synchronized void abandon() {
        abandoned = true;
    }

    private void failWhere(Predicate<ProducerBatch> due, Function<ProducerBatch, KafkaException> cause) {
        collect();
        for (ProducerBatch batch : writing) {
            if (isUndecided(batch) && due.test(batch)) {
                fail(batch, cause.apply(batch), Failure.after(Outcome.UNKNOWN, 0, -1, null, false));
            }
        }
        for (int left = waiting.size(); left > 0; left--) {
            if (due.test(waiting.getFirst()) && waiting.getFirst().seal()) {
                failFirst(cause.apply(waiting.getFirst()), Failure.unsent(false));
            } else {
                waiting.addLast(waiting.removeFirst());
            }
        }
    }

    private void failFirst(KafkaException cause, Failure failure) {
        ProducerBatch batch = waiting.removeFirst();
        fail(batch, cause, failure);
        batch.batchBuffer().release();
    }

    private void fail(ProducerBatch batch, KafkaException cause, Failure failure) {
        TopicPartition partition = batch.partitionBuffer().partition();
        KafkaException stopCause = shared.failures.stopAfter(
                partition.topic(), partition.partition() < 0 ? null : batch.partitionBuffer(), cause);
        if (stopCause != null) {
            stopped.putIfAbsent(partition, stopCause);
        }
        batch.keepFailed(null, batch.batchBuffer());
        decide(batch, Verdict.failed(cause, failure));
    }

    private static void decide(ProducerBatch batch, Verdict verdict) {
        batch.batchResult().decide(null, verdict);
        batch.batchResult().report();
    }
}
