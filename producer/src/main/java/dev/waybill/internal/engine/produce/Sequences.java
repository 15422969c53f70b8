package dev.waybill.internal.engine.produce;

import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.engine.producerid.ProducerIdManager;
import dev.waybill.internal.support.Nanos;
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
 *
 * <p>A broker that has restarted remembers only the last batch, and calls the retry of an earlier one out of order. But
 * it appends batches only in sequence, so the success of a later one proves the earlier ones written.
 */
final class Sequences {
    private static final int BATCHES_BROKER_KEEPS = 5;

    /** Half of the day after a producer's last record, by its timestamp, at which brokers by default drop its state. */
    private static final long OLDEST_TIMESTAMP_MS = 12 * 3_600_000L;

    /** Retention, or a lower {@code producer.id.expiration.ms}, can drop the state of an idle producer much sooner. */
    private static final long LONGEST_IDLE_NS = 60_000 * Nanos.PER_MS;

    private final EngineContext context;
    private final ProducerIdManager producerIds;
    private final int window;
    private @Nullable ProducerId producer;
    private int nextSequence;
    private boolean gap;

    /**
     * Until when the broker can be trusted to have our state. Without it, a broker takes any number, so a batch could
     * overtake one that was refused. Nothing is pipelined after this time.
     */
    private long confirmedUntilNs;

    /** The offset that follows the last batch acknowledged in order, or -1, and the sequence number that follows it. */
    private long ackedEndOffset = -1;

    private int ackedEndSequence;

    Sequences(EngineContext context, ProducerIdManager producerIds) {
        this.context = context;
        this.producerIds = producerIds;
        this.window = context.settings().delivery().stopOnFailure() ? 1 : BATCHES_BROKER_KEEPS;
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
            return firstToRetry(batches);
        }
        if (context.now() >= confirmedUntilNs || gap || inFlight >= window) {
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

    /** The oldest batch that the broker could still accept or recognise. */
    static @Nullable OutgoingBatch firstToRetry(Deque<OutgoingBatch> batches) {
        for (OutgoingBatch outgoing : batches) {
            if (outgoing.outOfSequence == null) {
                return outgoing;
            }
        }
        return null;
    }

    /** Numbers a batch that is about to be sent, unless it has its numbers. */
    void assign(OutgoingBatch outgoing, int inFlight) {
        if (hasOldTimestamps(outgoing)) {
            unconfirm();
        }
        if (outgoing.producer != null) {
            return;
        }
        if (inFlight == 0 && !producerIds.producer().equals(producer)) {
            producer = producerIds.producer();
            nextSequence = 0;
            ackedEndOffset = -1;
            unconfirm();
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

    /** The broker has accepted a batch, which is still among {@code batches}. The offset may be -1. */
    void confirm(OutgoingBatch accepted, long offset, Deque<OutgoingBatch> batches) {
        boolean stateLasts = !hasOldTimestamps(accepted) && !anyInFlightHasOldTimestamps(batches);
        confirmedUntilNs = stateLasts ? context.now() + LONGEST_IDLE_NS : 0;
        if (offset < 0 || accepted.producer == null) {
            return;
        }
        if (accepted != batches.peekFirst()) {
            proveEarlier(accepted, offset, batches);
        }
        if (accepted == firstToRetry(batches)) {
            ackedEndOffset = offset + accepted.count();
            ackedEndSequence = advance(accepted.sequence, accepted.count());
        }
    }

    /**
     * A broker that had lost our state could have accepted this batch without its predecessors, so the offsets must also
     * leave room for them. If they leave exactly that much, they give the offsets of those batches.
     */
    private void proveEarlier(OutgoingBatch accepted, long offset, Deque<OutgoingBatch> batches) {
        long othersRecords = offset - ackedEndOffset - recordsSinceAcked(accepted);
        if (ackedEndOffset < 0 || othersRecords < 0) {
            return;
        }
        for (OutgoingBatch earlier : batches) {
            if (earlier == accepted) {
                return;
            }
            // The offsets since the last acknowledgement say nothing of a batch that was numbered before it.
            boolean sinceAcked = recordsSinceAcked(earlier) < recordsSinceAcked(accepted);
            if (sinceAcked && earlier.isInDoubt() && !earlier.provenWritten) {
                earlier.provenWritten = true;
                earlier.provenOffset = othersRecords == 0 ? ackedEndOffset + recordsSinceAcked(earlier) : -1;
            }
        }
    }

    private int recordsSinceAcked(OutgoingBatch outgoing) {
        return advance(outgoing.sequence, -ackedEndSequence);
    }

    private boolean anyInFlightHasOldTimestamps(Deque<OutgoingBatch> batches) {
        int left = window;
        for (OutgoingBatch outgoing : batches) {
            if (left-- == 0) {
                break;
            } else if (outgoing.isInFlight() && hasOldTimestamps(outgoing)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasOldTimestamps(OutgoingBatch outgoing) {
        long nowMs = context.shared().clock.epochMsSince(context.now());
        return outgoing.builder().maxTimestampMs() < nowMs - OLDEST_TIMESTAMP_MS;
    }

    /** The broker's state is in question, after an error or a change of leader. */
    void unconfirm() {
        confirmedUntilNs = 0;
    }

    /** Notes that the batch's numbers, if it has any, will not be written as they are. */
    void abandon(OutgoingBatch outgoing) {
        gap |= outgoing.producer != null;
        outgoing.producer = null;
    }

    /** Asks for a new epoch, because the partition is not the one that was numbered so far. */
    void restart() {
        gap |= producer != null;
        ackedEndOffset = -1;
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
