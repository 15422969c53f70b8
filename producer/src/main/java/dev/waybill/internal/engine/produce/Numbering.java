package dev.waybill.internal.engine.produce;

import dev.waybill.internal.engine.session.Session;
import dev.waybill.internal.wire.batch.ProducerId;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition's sequence numbers, and the rules that keep the broker's duplicate detection sound.
 *
 * <p>A broker remembers a producer's last five batches by their numbers alone. So numbers that may have landed are never
 * given to other records, and a batch that may have landed never gets other numbers. When a numbered batch fails it
 * leaves a gap; the partition then settles what is in doubt under the old numbers and starts afresh in a new epoch.
 */
final class Numbering {
    private static final int BROKER_MEMORY = 5;

    private final Session session;
    private final int window;
    private @Nullable ProducerId producer;
    private int nextSequence;
    private boolean gap;

    /** A broker with no state for us takes any number, so nothing is pipelined until it has accepted a batch. */
    private boolean confirmed;

    Numbering(Session session, boolean oneAtATime) {
        this.session = session;
        this.window = oneAtATime ? 1 : BROKER_MEMORY;
    }

    /** The number after {@code count} records from {@code sequence}. The one after the largest int is 0. */
    static int advance(int sequence, int count) {
        return (sequence + count) & Integer.MAX_VALUE;
    }

    /**
     * The parcel that may be sent next, if any. Only first attempts are pipelined, and only behind first attempts. That
     * keeps every parcel within five of the oldest unresolved one, however many newer ones have succeeded.
     */
    @Nullable
    Parcel next(Deque<Parcel> parcels, int inFlight) {
        if (inFlight == 0) {
            return parcels.peekFirst();
        }
        if (!confirmed || gap || inFlight >= window) {
            return null;
        }
        int ahead = 0;
        for (Parcel parcel : parcels) {
            if (!parcel.isInFlight()) {
                return ahead == inFlight && parcel.attempts() == 0 ? parcel : null;
            }
            if (parcel.attempts() > 1) {
                return null;
            }
            ahead++;
        }
        return null;
    }

    /** Numbers a parcel that is about to be sent, unless it has its numbers. */
    void assign(Parcel parcel, int inFlight) {
        if (parcel.producer != null) {
            return;
        }
        if (inFlight == 0 && !session.producer().equals(producer)) {
            producer = session.producer();
            nextSequence = 0;
            confirmed = false;
        }
        parcel.producer = producer;
        parcel.sequence = nextSequence;
        nextSequence = advance(nextSequence, parcel.count());
    }

    /** Gives the pieces of a parcel that was too large its numbers, in order, so that no gap opens. */
    static void share(Parcel whole, List<Parcel> pieces) {
        int sequence = whole.sequence;
        for (Parcel piece : pieces) {
            piece.producer = whole.producer;
            piece.sequence = sequence;
            sequence = advance(sequence, piece.count());
        }
    }

    void confirm() {
        confirmed = true;
    }

    /** The broker's state is in question, after an error or a change of leader. */
    void distrust() {
        confirmed = false;
    }

    /** Notes that the parcel's numbers, if it has any, will not be written as they are. */
    void abandon(Parcel parcel) {
        gap |= parcel.producer != null;
        parcel.producer = null;
    }

    /** Asks for a new epoch, because the partition is not the one that was numbered so far. */
    void restart() {
        gap |= producer != null;
    }

    boolean hasGap() {
        return gap;
    }

    /** Whether, with nothing in flight, the old numbers can settle no more doubt, so that it is time to leave them. */
    boolean isDueForNewEpoch(Deque<Parcel> parcels) {
        return gap && (parcels.getFirst().producer == null || parcels.stream().noneMatch(Parcel::isInDoubt));
    }

    /** Starts a new epoch. Every attempt of every parcel that is left must have been refused. */
    void startNewEpoch(Deque<Parcel> parcels) {
        for (Parcel parcel : parcels) {
            if (parcel.isInDoubt()) {
                throw new IllegalStateException("A batch in doubt must not be renumbered");
            }
            parcel.producer = null;
        }
        if (producer != null) {
            session.renew(producer);
        }
        producer = null;
        gap = false;
    }
}
