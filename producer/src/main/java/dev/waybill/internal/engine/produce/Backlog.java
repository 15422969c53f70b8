package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.Batch;
import dev.waybill.internal.buffer.Lane;
import dev.waybill.internal.engine.connection.Context;
import dev.waybill.internal.engine.session.Session;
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

/** One partition's parcels in send order. Every verdict is given here, and callbacks leave here in that order too. */
final class Backlog {
    private final Context context;
    private final Session session;
    private final Lane lane;
    private final Numbering numbering;
    private final ArrayDeque<Parcel> parcels = new ArrayDeque<>(2);
    private final ArrayDeque<Batch> unreported = new ArrayDeque<>(2);

    /** Set once a failure has stopped the partition, for batches that were already on their way here. */
    private @Nullable KafkaException stopCause;

    Backlog(Context context, Session session, Lane lane, Numbering numbering) {
        this.context = context;
        this.session = session;
        this.lane = lane;
        this.numbering = numbering;
    }

    /** The parcels without a verdict, for reading. */
    Deque<Parcel> parcels() {
        return parcels;
    }

    boolean isEmpty() {
        return parcels.isEmpty();
    }

    void add(Batch batch) {
        Parcel parcel = new Parcel(batch);
        parcels.addLast(parcel);
        unreported.addLast(batch);
        if (stopCause != null) {
            failAlone(parcel, stopCause, false);
        }
    }

    void succeed(Parcel parcel, long baseOffset, long appendTimeMs) {
        parcels.remove(parcel);
        parcel.succeed(baseOffset, appendTimeMs);
        reportInOrder();
    }

    /** Fails a parcel and, under {@code waybill.stop.on.failure}, all that follow it. */
    void fail(Parcel parcel, KafkaException cause, boolean recordRefused) {
        // The lane stops first, so that no sender who hears of the failure can still slip a record in.
        KafkaException stopped = context.buffer().stopAfter(lane.topic(), lane, cause);
        List<Parcel> followers = stopped == null ? List.of() : after(parcel);
        failAlone(parcel, cause, recordRefused);
        if (stopped != null) {
            stopCause = stopped;
            followers.forEach(follower -> failAlone(follower, stopped, false));
        }
    }

    void failWhere(Predicate<Parcel> doomed, Function<Parcel, KafkaException> cause) {
        for (Parcel parcel : parcels.stream().filter(doomed).toList()) {
            if (!parcel.isResolved()) {
                fail(parcel, cause.apply(parcel), false);
            }
        }
    }

    private void failAlone(Parcel parcel, KafkaException cause, boolean recordRefused) {
        parcels.remove(parcel);
        numbering.abandon(parcel);
        session.batchFailed(cause, parcel.attempts() > 0);
        parcel.fail(cause, recordRefused);
        reportInOrder();
    }

    private List<Parcel> after(Parcel parcel) {
        return parcels.stream().dropWhile(other -> other != parcel).skip(1).toList();
    }

    /** Cuts a parcel of several records in two. Halving always ends, whatever the limit that it broke. */
    void halve(Parcel parcel) {
        int half = parcel.count() / 2;
        List<int[]> halves = List.of(
                IntStream.range(0, half).toArray(),
                IntStream.range(half, parcel.count()).toArray());
        Numbering.share(parcel, breakUp(parcel, halves));
        context.activity().batchSplit();
    }

    /** Puts pieces in a parcel's place, and returns them. */
    List<Parcel> breakUp(Parcel parcel, List<int[]> groups) {
        List<Parcel> pieces = parcel.breakUp(groups);
        List<Parcel> front = new ArrayList<>();
        for (Parcel first = parcels.removeFirst(); first != parcel; first = parcels.removeFirst()) {
            front.add(first);
        }
        front.addAll(pieces);
        for (int i = front.size() - 1; i >= 0; i--) {
            parcels.addFirst(front.get(i));
        }
        return pieces;
    }

    private void reportInOrder() {
        while (!unreported.isEmpty() && unreported.getFirst().receipt().isDecided()) {
            unreported.removeFirst().receipt().report();
        }
    }

    /** Reports decided batches whose deadline has come, which no longer wait their turn. Returns the next deadline. */
    long reportOverdue() {
        long nextNs = Nanos.NEVER;
        for (Batch batch : List.copyOf(unreported)) {
            if (batch.deadlineNs() <= context.now() && batch.receipt().isDecided()) {
                unreported.remove(batch);
                batch.receipt().report();
            } else {
                nextNs = Math.min(nextNs, batch.deadlineNs());
            }
        }
        return nextNs;
    }
}
