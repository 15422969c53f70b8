package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.PartitionBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.producerid.ProducerIdManager;
import dev.waybill.internal.support.Nanos;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** One partition's batches in send order. Every verdict is given here, and callbacks leave here in that order too. */
final class PartitionQueue {
    /** How soon to look again at a batch whose last sender lost its core in the middle of an append. */
    static final long SEAL_RETRY_NS = Nanos.PER_MS / 2;

    private final EngineContext context;
    private final ProducerIdManager producerIds;
    private final PartitionBuffer partitionBuffer;
    private final Sequences sequences;
    private final ArrayDeque<OutgoingBatch> batches = new ArrayDeque<>(2);
    private final ArrayDeque<ProducerBatch> unreported = new ArrayDeque<>(2);

    /** Set once a failure has stopped the partition, for batches that were already on their way here. */
    private @Nullable KafkaException stopCause;

    PartitionQueue(
            EngineContext context,
            ProducerIdManager producerIds,
            PartitionBuffer partitionBuffer,
            Sequences sequences) {
        this.context = context;
        this.producerIds = producerIds;
        this.partitionBuffer = partitionBuffer;
        this.sequences = sequences;
    }

    /** The batches without a verdict, for reading. */
    Deque<OutgoingBatch> batches() {
        return batches;
    }

    boolean isEmpty() {
        return batches.isEmpty();
    }

    void add(ProducerBatch batch) {
        OutgoingBatch outgoing = new OutgoingBatch(batch);
        batches.addLast(outgoing);
        unreported.addLast(batch);
        if (stopCause != null) {
            failAlone(outgoing, stopCause, false);
        }
    }

    void succeed(OutgoingBatch outgoing, long baseOffset, long appendTimeMs) {
        batches.remove(outgoing);
        outgoing.succeed(baseOffset, appendTimeMs);
        reportInOrder();
    }

    /** Fails a batch and, under {@code waybill.stop.on.failure}, all that follow it. */
    void fail(OutgoingBatch outgoing, KafkaException cause, boolean recordRefused) {
        // The partition buffer stops first, so that no sender who hears of the failure can still slip a record in.
        KafkaException stopped =
                context.shared().failures.stopAfter(partitionBuffer.partition().topic(), partitionBuffer, cause);
        List<OutgoingBatch> followers = stopped == null ? List.of() : after(outgoing);
        failAlone(outgoing, cause, recordRefused);
        if (stopped != null) {
            stopCause = stopped;
            followers.forEach(follower -> failAlone(follower, stopped, false));
        }
    }

    /**
     * Gives their verdicts to the batches that are {@link OutgoingBatch#outOfSequence}: written if that has been proved,
     * and unknown once no later batch could prove it.
     */
    void settleOutOfSequence() {
        for (OutgoingBatch oldest = batches.peekFirst();
                oldest != null && oldest.outOfSequence != null;
                oldest = batches.peekFirst()) {
            OutgoingBatch next = Sequences.firstToRetry(batches);
            if (oldest.provenWritten) {
                succeed(oldest, oldest.provenOffset, -1);
            } else if (next == null || !(next.isInDoubt() || next.isInFlight())) {
                fail(oldest, oldest.outOfSequence, false);
            } else {
                return;
            }
        }
    }

    void failWhere(Predicate<OutgoingBatch> condition, Function<OutgoingBatch, KafkaException> cause) {
        for (OutgoingBatch outgoing : batches.stream().filter(condition).toList()) {
            if (!outgoing.isResolved()) {
                fail(outgoing, cause.apply(outgoing), false);
            }
        }
    }

    private void failAlone(OutgoingBatch outgoing, KafkaException cause, boolean recordRefused) {
        if (batches.remove(outgoing)) {
            sequences.abandon(outgoing);
            producerIds.batchFailed(cause, outgoing.attempts() > 0);
            failOnceSealed(outgoing, cause, recordRefused);
        }
    }

    private void failOnceSealed(OutgoingBatch outgoing, KafkaException cause, boolean recordRefused) {
        if (outgoing.batch.seal()) {
            outgoing.fail(cause, recordRefused);
            reportInOrder();
        } else {
            context.timers()
                    .timer(() -> failOnceSealed(outgoing, cause, recordRefused))
                    .fireBy(context.now() + SEAL_RETRY_NS);
        }
    }

    private List<OutgoingBatch> after(OutgoingBatch outgoing) {
        return batches.stream().dropWhile(other -> other != outgoing).skip(1).toList();
    }

    /** Cuts a batch of several records in two. Halving always ends, whatever the limit that it broke. */
    void halve(OutgoingBatch outgoing) {
        int half = outgoing.count() / 2;
        List<int[]> halves = List.of(
                IntStream.range(0, half).toArray(),
                IntStream.range(half, outgoing.count()).toArray());
        Sequences.share(outgoing, breakUp(outgoing, halves));
        context.listener().batchSplit();
    }

    /** Puts pieces in a batch's place, and returns them. */
    List<OutgoingBatch> breakUp(OutgoingBatch outgoing, List<int[]> groups) {
        List<OutgoingBatch> pieces = outgoing.breakUp(groups);
        List<OutgoingBatch> front = new ArrayList<>();
        for (OutgoingBatch first = batches.removeFirst(); first != outgoing; first = batches.removeFirst()) {
            front.add(first);
        }
        front.addAll(pieces);
        for (int i = front.size() - 1; i >= 0; i--) {
            batches.addFirst(front.get(i));
        }
        return pieces;
    }

    private void reportInOrder() {
        while (!unreported.isEmpty() && unreported.getFirst().batchResult().isDecided()) {
            unreported.removeFirst().batchResult().report();
        }
    }

    /** Reports decided batches whose deadline has come, which no longer wait their turn. Returns the next deadline. */
    long reportOverdue() {
        long nextNs = Nanos.NEVER;
        for (ProducerBatch batch : List.copyOf(unreported)) {
            if (batch.deadlineNs() <= context.now() && batch.batchResult().isDecided()) {
                unreported.remove(batch);
                batch.batchResult().report();
            } else {
                nextNs = Math.min(nextNs, Math.max(batch.deadlineNs(), context.now() + SEAL_RETRY_NS));
            }
        }
        return nextNs;
    }
}
