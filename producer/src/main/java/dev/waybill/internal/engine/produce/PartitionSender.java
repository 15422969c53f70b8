package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.Batch;
import dev.waybill.internal.buffer.Lane;
import dev.waybill.internal.engine.cluster.TrackedTopic;
import dev.waybill.internal.engine.connection.Agenda;
import dev.waybill.internal.engine.connection.Context;
import dev.waybill.internal.engine.session.Session;
import dev.waybill.internal.model.Endpoint;
import dev.waybill.internal.model.PartitionLayout;
import dev.waybill.internal.model.Settings;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.Roster;
import dev.waybill.internal.wire.Produce;
import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.internal.wire.batch.RecordBlock;
import java.util.Iterator;
import java.util.Objects;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one partition's next parcel may go, and to whom. Whatever could change that ends in {@link #advance},
 * which offers the partition to its leader's {@link BrokerSender} or withdraws it. An empty partition costs nothing.
 */
final class PartitionSender {
    private final Context context;
    private final Shipping shipping;
    private final Session session;
    private final Settings.Delivery delivery;
    private final Lane lane;
    private final TrackedTopic topic;
    private final Numbering numbering;
    private final Backlog backlog;
    private final Recovery recovery;
    private final StallWatch stallWatch;
    private final Agenda.Timer timer;
    private final Runnable advance = this::advance;
    private final Roster.Place<Runnable> amongWatchers = new Roster.Place<>(advance);
    final Roster.Place<PartitionSender> amongActive = new Roster.Place<>(this);
    final Roster.Place<PartitionSender> amongWaiting = new Roster.Place<>(this);

    private boolean active;
    private int inFlight;
    private int topicGeneration;
    private @Nullable BrokerSender lastSentTo;
    private @Nullable BrokerSender offeredTo;

    PartitionSender(Context context, Shipping shipping, Lane lane, TrackedTopic topic) {
        this.context = context;
        this.shipping = shipping;
        this.session = shipping.session();
        this.delivery = context.settings().delivery();
        this.lane = lane;
        this.topic = topic;
        this.topicGeneration = topic.generation();
        this.numbering = new Numbering(session, delivery.stopOnFailure());
        this.backlog = new Backlog(context, session, lane, numbering);
        this.recovery = new Recovery(context, shipping, lane.partition(), topic, backlog, numbering);
        this.stallWatch = new StallWatch(context, shipping.stalls(), lane);
        this.timer = context.agenda().timer(this::onTimer);
    }

    TopicPartition partition() {
        return lane.partition();
    }

    void add(Batch batch) {
        if (!active) {
            active = true;
            topic.watch(amongWatchers);
            shipping.activate(this);
            timer.fireBy(stallWatch.begin(batch));
        }
        timer.fireBy(batch.deadlineNs());
        backlog.add(batch);
        advance();
    }

    /** Brings the partition up to date with whatever has changed. */
    void advance() {
        KafkaException refusal = session.refusal() != null ? session.refusal() : topic.refusal();
        if (refusal != null) {
            failWaiting(refusal);
        }
        if (delivery.idempotent()) {
            repairNumbering();
        }
        if (shipping.compressor().isEnabled()) {
            compressSealed();
        }
        Parcel next = next();
        BrokerSender leader = next == null || next.packing == Parcel.Packing.COMPRESSING ? null : leader();
        if (offeredTo != null && offeredTo != leader) {
            offeredTo.withdraw(this);
        }
        offeredTo = leader;
        if (leader != null && next != null) {
            leader.offer(this, next.batch);
        }
        lane.setBacklog(backlog.parcels().size());
        if (active && backlog.isEmpty()) {
            rest();
        }
    }

    /** Fails what is not in flight. What is will be answered, which may spare it from doubt. */
    void failWaiting(KafkaException cause) {
        backlog.failWhere(parcel -> !parcel.isInFlight(), parcel -> cause);
    }

    private void rest() {
        active = false;
        topic.unwatch(amongWatchers);
        shipping.deactivate(this);
        stallWatch.progress();
        recovery.clear();
    }

    private void repairNumbering() {
        if (topicGeneration != topic.generation()) {
            topicGeneration = topic.generation();
            numbering.distrust();
            // A transaction cannot change epoch midway. If the new topic objects to the numbers, it aborts.
            if (delivery.transactionalId() == null) {
                numbering.restart();
            }
        }
        if (inFlight == 0 && !backlog.isEmpty() && numbering.isDueForNewEpoch(backlog.parcels())) {
            backlog.failWhere(
                    Parcel::isInDoubt,
                    parcel -> new OutOfOrderSequenceException("An earlier batch for " + partition()
                            + " was refused, so the broker can no longer say whether it has this one"));
            numbering.startNewEpoch(backlog.parcels());
        }
    }

    /** Starts on full batches before their turn comes. Only the newest few can still be waiting for that. */
    private void compressSealed() {
        for (Iterator<Parcel> newest = backlog.parcels().descendingIterator(); newest.hasNext(); ) {
            Parcel parcel = newest.next();
            if (parcel.packing != Parcel.Packing.PLAIN) {
                return;
            }
            if (parcel.batch.isSealed()) {
                shipping.compressor().compress(parcel, advance);
            }
        }
    }

    private @Nullable Parcel next() {
        if (backlog.isEmpty() || session.refusal() != null || topic.audit().holdsRecords()) {
            return null;
        }
        BrokerSender leader = leader();
        if (leader == null) {
            shipping.discovery().refresh();
            return null;
        }
        // The old leader's answers come first, or batches could overtake each other.
        if ((inFlight > 0 && leader != lastSentTo) || !session.admits(partition())) {
            return null;
        }
        if (leader == lastSentTo && context.now() < recovery.retryNs()) {
            timer.fireBy(recovery.retryNs());
            return null;
        }
        return delivery.idempotent() ? numbering.next(backlog.parcels(), inFlight) : firstWaiting();
    }

    private @Nullable Parcel firstWaiting() {
        for (Parcel parcel : backlog.parcels()) {
            if (!parcel.isInFlight()) {
                return parcel;
            }
        }
        return null;
    }

    private @Nullable BrokerSender leader() {
        PartitionLayout layout = topic.partition(partition().partition());
        Endpoint leader = layout == null ? null : shipping.discovery().broker(layout.leader());
        return leader == null ? null : shipping.senderFor(leader);
    }

    /** Ends the growth of the next parcel, which starts its compression. */
    void sealNext() {
        Parcel parcel = next();
        if (parcel != null) {
            parcel.batch.seal();
        }
        advance();
    }

    /** Returns the next parcel, sealed, if it can go as it is. The caller must {@link #advance} afterwards. */
    @Nullable
    Parcel pack(BrokerSender carrier) {
        Parcel parcel = leader() == carrier ? next() : null;
        if (parcel == null || (shipping.compressor().isEnabled() && !parcel.batch.isSealed())) {
            return null;
        }
        parcel.batch.seal();
        if (!shipping.compressor().isPacked(parcel, advance)) {
            return null;
        }
        if (parcel.attempts() == 0
                && parcel.count() > 1
                && topic.audit().isTooLarge(parcel.block().size())) {
            backlog.halve(parcel);
            return null;
        }
        return parcel;
    }

    /** Numbers a packed parcel and puts it in flight. */
    Produce.Part dispatch(Parcel parcel, BrokerSender carrier) {
        if (carrier != lastSentTo) {
            numbering.distrust();
            lastSentTo = carrier;
        }
        if (delivery.idempotent()) {
            numbering.assign(parcel, inFlight);
        }
        parcel.sentFirst = inFlight++ == 0;
        parcel.departed(carrier.endpoint().nodeId());
        session.batchSent();
        RecordBlock block = parcel.block();
        long queuedNs = Math.max(0, context.now() - parcel.batch.openedNs());
        context.activity()
                .batchSent(
                        partition().topic(),
                        block.count(),
                        block.plainSize(),
                        block.size(),
                        block.largestRecord(),
                        queuedNs);
        ProducerId producer = Objects.requireNonNullElse(parcel.producer, ProducerId.NONE);
        int sequence = delivery.idempotent() ? parcel.sequence : -1;
        return new Produce.Part(
                partition(), topic.id(), block.stamp(producer, sequence, delivery.transactionalId() != null));
    }

    /** Takes the end of an attempt. */
    void settle(Parcel parcel, Attempt attempt) {
        inFlight--;
        boolean expired = parcel.isResolved();
        parcel.returned(attempt.error(), attempt.mayHaveWritten());
        if (!expired && attempt.succeeded()) {
            numbering.confirm();
            stallWatch.progress();
            recovery.succeeded(parcel);
            backlog.succeed(parcel, attempt.baseOffset(), attempt.appendTimeMs());
        } else if (!expired) {
            numbering.distrust();
            recovery.handle(parcel, attempt);
        }
        advance();
    }

    private void onTimer() {
        if (!active) {
            return;
        }
        String waitingFor = waitingFor();
        backlog.failWhere(parcel -> parcel.batch.deadlineNs() <= context.now(), parcel -> expiry(parcel, waitingFor));
        timer.fireBy(backlog.reportOverdue());
        if (!backlog.isEmpty()) {
            timer.fireBy(stallWatch.check(backlog.parcels().getFirst().batch, waitingFor));
            if (stallWatch.isStalled()) {
                // A silent leader may have been replaced, and nobody would tell us.
                shipping.discovery().refresh();
            }
        }
        advance();
    }

    private TimeoutException expiry(Parcel parcel, String waitingFor) {
        parcel.batch.seal();
        return new TimeoutException("Expiring " + parcel.count() + " record(s) for " + partition() + " after "
                + Nanos.toMs(context.now() - parcel.batch.openedNs()) + " ms (delivery.timeout.ms). It was waiting for "
                + waitingFor);
    }

    private String waitingFor() {
        PartitionLayout layout = topic.partition(partition().partition());
        BrokerSender leader = leader();
        if (layout == null) {
            return lane.topic().waitingFor(partition().partition());
        } else if (leader == null) {
            return "a leader: " + partition() + " has no leader. Bring back one of brokers " + layout.replicas();
        } else if (topic.audit().holdsRecords()) {
            return "the settings of topic " + partition().topic() + " to be read"
                    + (delivery.minCopies() > 0 ? ", without which waybill.min.copies lets nothing pass" : "");
        } else if (!session.admits(partition())) {
            return session.waitingFor();
        }
        String obstacle = leader.obstacle();
        String refusal = recovery.lastRefusal();
        if (obstacle == null && refusal != null) {
            return leader.endpoint() + " to accept it: " + refusal;
        }
        return obstacle != null
                ? obstacle
                : "a reply from "
                        + Objects.requireNonNullElse(lastSentTo, leader).endpoint();
    }
}
