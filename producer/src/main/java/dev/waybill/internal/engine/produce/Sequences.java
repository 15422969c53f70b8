package dev.waybill.internal.engine.produce;

import dev.waybill.internal.engine.producerid.ProducerIdManager;
import dev.waybill.internal.wire.batch.ProducerId;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition's sequence numbers, and the rules that keep the broker's duplicate detection sound.
 *
 * <p>A broker remembers a producer's last five batches by their numbers alone. So numbers that may have landed are
 * never given to other records, and a batch that may have landed never gets other numbers. When a numbered batch fails
 * it leaves a gap; the partition then settles what is in doubt under the old numbers and starts afresh in a new epoch.
 */
final class Sequences {
    private static final int BATCHES_BROKER_KEEPS = 5;

    private final ProducerIdManager producerIds;
    private final int window;
    private @Nullable ProducerId producer;
    private int nextSequence;
    private boolean gap;

    /** A broker with no state for us takes any number, so nothing is pipelined until it has accepted a batch. */
    private boolean confirmed;

    Sequences(ProducerIdManager producerIds, boolean oneAtATime) {
        this.producerIds = producerIds;
        this.window = oneAtATime ? 1 : BATCHES_BROKER_KEEPS;
    }

    /** The number after {@code count} records from {@code sequence}. The one after the largest int is 0. */
    static int advance(int sequence, int count) {
        return (sequence + count) & Integer.MAX_VALUE;
    }

    /**
     * The batch that may be sent next, if any. Only first attempts are pipelined, and only behind first attempts. That
     * keeps every batch within five of the oldest unresolved one, however many newer ones have succeeded.
     */
    @Nullable
    OutgoingBatch next(Deque<OutgoingBatch> batches, int inFlight) {
        if (inFlight == 0) {
            return batches.peekFirst();
        }
        if (!confirmed || gap || inFlight >= window) {
            return null;
        }
        int ahead = 0;
        for (OutgoingBatch outgoing : batches) {
            if (!outgoing.isInFlight()) {
                return ahead == inFlight && outgoing.attempts() == 0 ? outgoing : null;
            }
            if (outgoing.attempts() > 1) {
                return null;
            }
            ahead++;
        }
        return null;
    }

    /** Numbers a batch that is about to be sent, unless it has its numbers. */
    void assign(OutgoingBatch outgoing, int inFlight) {
        if (outgoing.producer != null) {
            return;
        }
        if (inFlight == 0 && !producerIds.producer().equals(producer)) {
            producer = producerIds.producer();
            nextSequence = 0;
            confirmed = false;
        }
        outgoing.producer = producer;
        outgoing.sequence = nextSequence;
        nextSequence = advance(nextSequence, outgoing.count());
    }

    /** Gives the pieces of a batch that was too large its numbers, in order, so that no gap opens. */
    static void share(OutgoingBatch whole, List<OutgoingBatch> pieces) {
        int sequence = whole.sequence;
        for (OutgoingBatch piece : pieces) {
            piece.producer = whole.producer;
            piece.sequence = sequence;
            sequence = advance(sequence, piece.count());
        }
    }

    void confirm() {
        confirmed = true;
    }

    /** The broker's state is in question, after an error or a change of leader. */
    void unconfirm() {
        confirmed = false;
    }

    /** Notes that the batch's numbers, if it has any, will not be written as they are. */
    void abandon(OutgoingBatch outgoing) {
        gap |= outgoing.producer != null;
        outgoing.producer = null;
    }

    /** Asks for a new epoch, because the partition is not the one that was numbered so far. */
    void restart() {
        gap |= producer != null;
    }

    boolean hasGap() {
        return gap;
    }

    /** Whether, with nothing in flight, the old numbers can settle no more doubt, so that it is time to leave them. */
    boolean isDueForNewEpoch(Deque<OutgoingBatch> batches) {
        return gap && (batches.getFirst().producer == null || batches.stream().noneMatch(OutgoingBatch::isInDoubt));
    }

    /** Starts a new epoch. Every attempt of every batch that is left must have been refused. */
    void startNewEpoch(Deque<OutgoingBatch> batches) {
        for (OutgoingBatch outgoing : batches) {
            if (outgoing.isInDoubt()) {
                throw new IllegalStateException("A batch in doubt must not be renumbered");
            }
            outgoing.producer = null;
        }
        if (producer != null) {
            producerIds.renew(producer);
        }
        producer = null;
        gap = false;
    }
}
