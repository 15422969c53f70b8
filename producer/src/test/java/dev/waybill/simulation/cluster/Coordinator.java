package dev.waybill.simulation.cluster;

import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.EndTxn;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.FindCoordinator;
import dev.waybill.internal.wire.InitProducerId;
import dev.waybill.internal.wire.TxnOffsetCommit;
import dev.waybill.simulation.world.Fault;
import dev.waybill.simulation.world.World;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** The coordinator of the producer's transactional id, under both versions of the transaction protocol. */
public final class Coordinator {
    /** Stands for the consumer group's offsets among the partitions of a transaction. */
    static final TopicPartition OFFSETS = new TopicPartition("__consumer_offsets", 0);

    private static final short LAST_EPOCH = Short.MAX_VALUE - 1;

    private enum State {
        EMPTY,
        ONGOING,
        ENDING,
        ENDED
    }

    private record Identity(long producerId, short epoch) {}

    private final World world;
    private final Cluster cluster;
    private final Set<TopicPartition> partitions = new LinkedHashSet<>();
    private final List<Long> pendingOffsets = new ArrayList<>();
    private final List<Long> committedOffsets = new ArrayList<>();
    private int transactionVersion;
    private Broker transactionHost;
    private Broker groupHost;
    private State state = State.EMPTY;
    private boolean committing;
    private Identity current;

    /** Who asked for the last bump, and so may ask again and be given the same answer. */
    private Identity previous;

    private int timeoutMs;
    private int transactions;
    private boolean hadLateRequest;

    Coordinator(World world, Cluster cluster) {
        this.world = world;
        this.cluster = cluster;
        transactionVersion = canUpgrade() ? world.random().pick(1, 2, 2) : 0;
        world.trace("transaction.version %d", transactionVersion);
        move();
    }

    /** The offsets that the group has been given by committed transactions, oldest first. */
    public List<Long> committedOffsets() {
        return committedOffsets;
    }

    public int transactionVersion() {
        return transactionVersion;
    }

    Broker host(FindCoordinator.KeyType type) {
        return type == FindCoordinator.KeyType.GROUP ? groupHost : transactionHost;
    }

    void move() {
        transactionHost = world.random().pick(cluster.brokers());
        groupHost = world.random().pick(cluster.brokers());
    }

    void upgrade() {
        if (canUpgrade()) {
            transactionVersion = 2;
        }
    }

    /** Another instance starts under the same transactional id. */
    void admitRival() {
        if (current != null) {
            cluster.refuseForGood();
            bumpFor(null);
        }
    }

    void noteLateRequest() {
        hadLateRequest = true;
    }

    long producerId() {
        return current.producerId;
    }

    short epoch() {
        return current.epoch;
    }

    ErrorCode init(InitProducerId.Call call, short version) {
        timeoutMs = call.transactionTimeoutMs();
        Identity caller = call.producerId() < 0 ? null : new Identity(call.producerId(), call.epoch());
        if (caller == null || version >= InitProducerId.FIRST_VERSION_WITH_IDENTITY) {
            return bumpFor(caller);
        }
        // The request does not say who asks, so the producer cannot tell a repeat of its own from a rival's.
        ErrorCode error = bumpFor(null);
        if (error == ErrorCode.NONE && !current.equals(new Identity(caller.producerId, (short) (caller.epoch + 1)))) {
            cluster.refuseForGood();
        }
        return error;
    }

    /** Adds partitions to the transaction, which begins with the first of them. */
    ErrorCode add(long producerId, short epoch, Collection<TopicPartition> added) {
        ErrorCode error = checkOpen(producerId, epoch);
        if (error == ErrorCode.NONE) {
            partitions.addAll(added);
            if (state != State.ONGOING) {
                begin();
            }
        }
        return error;
    }

    /** What a partition's leader asks before a transaction's first write: version 2 joins, version 1 only verifies. */
    ErrorCode admit(long producerId, short epoch, TopicPartition partition, boolean join) {
        world.check(!join || transactionVersion >= 2, "A request of transaction.version 2 went to an older cluster");
        ErrorCode error = join ? add(producerId, epoch, List.of(partition)) : checkOpen(producerId, epoch);
        if (error == ErrorCode.NONE && !partitions.contains(partition)) {
            return ErrorCode.INVALID_TXN_STATE;
        }
        return error == ErrorCode.PRODUCER_FENCED ? ErrorCode.INVALID_PRODUCER_EPOCH : error;
    }

    ErrorCode commitOffsets(TxnOffsetCommit.Call call, boolean join) {
        ErrorCode error = admit(call.producerId(), call.epoch(), OFFSETS, join);
        if (error == ErrorCode.NONE) {
            call.offsets().values().forEach(offset -> pendingOffsets.add(offset.offset()));
        }
        return error;
    }

    ErrorCode end(EndTxn.Call call, boolean bumping) {
        world.check(!bumping || transactionVersion >= 2, "A request of transaction.version 2 went to an older cluster");
        Identity caller = new Identity(call.producerId(), call.epoch());
        return bumping ? endAndBump(caller, call.commit()) : endInSameEpoch(caller, call.commit());
    }

    private boolean canUpgrade() {
        return cluster.release.speaks(Api.END_TXN, 5);
    }

    private ErrorCode bumpFor(Identity caller) {
        if (current == null) {
            // Sometimes as if after a long life, so that epochs run out within a run.
            current =
                    new Identity(cluster.newProducerId(), (short) world.random().pick(0, 0, LAST_EPOCH - 2));
            return ErrorCode.NONE;
        }
        if (hadLateRequest && (caller == null || state == State.ONGOING)) {
            cluster.refuseForGood();
        }
        if (state == State.ONGOING) {
            fence();
        }
        if (state == State.ENDING) {
            return ErrorCode.CONCURRENT_TRANSACTIONS;
        }
        if (caller != null && !caller.equals(current)) {
            return caller.equals(previous) ? ErrorCode.NONE : ErrorCode.PRODUCER_FENCED;
        }

        bump(caller);
        state = State.EMPTY;
        return ErrorCode.NONE;
    }

    private ErrorCode checkIdentity(Identity caller) {
        if (caller.equals(current)) {
            return ErrorCode.NONE;
        }
        return caller.producerId == current.producerId
                ? ErrorCode.PRODUCER_FENCED
                : ErrorCode.INVALID_PRODUCER_ID_MAPPING;
    }

    private ErrorCode checkOpen(long producerId, short epoch) {
        ErrorCode error = checkIdentity(new Identity(producerId, epoch));
        return error == ErrorCode.NONE && state == State.ENDING ? ErrorCode.CONCURRENT_TRANSACTIONS : error;
    }

    /** Nothing here tells a late request from one meant for the transaction that is open now. */
    private ErrorCode endInSameEpoch(Identity caller, boolean commit) {
        ErrorCode error = checkIdentity(caller);
        if (error != ErrorCode.NONE) {
            return error;
        }
        if (state != State.ONGOING) {
            return answerRepeat(commit);
        }
        writeMarkers(current, commit);
        return ErrorCode.NONE;
    }

    private ErrorCode endAndBump(Identity caller, boolean commit) {
        if (caller.equals(previous) && (state == State.ENDING || state == State.ENDED)) {
            return answerRepeat(commit);
        }
        ErrorCode error = checkOpen(caller.producerId, caller.epoch);
        if (error != ErrorCode.NONE) {
            return error;
        }
        if (commit && state != State.ONGOING) {
            return ErrorCode.INVALID_TXN_STATE;
        }
        bump(caller);
        writeMarkers(new Identity(caller.producerId, (short) (caller.epoch + 1)), commit);
        return ErrorCode.NONE;
    }

    private ErrorCode answerRepeat(boolean commit) {
        if (state == State.EMPTY || commit != committing) {
            return ErrorCode.INVALID_TXN_STATE;
        }
        return state == State.ENDING ? ErrorCode.CONCURRENT_TRANSACTIONS : ErrorCode.NONE;
    }

    private void begin() {
        state = State.ONGOING;
        int transaction = ++transactions;
        world.after(timeoutMs * World.MS, () -> {
            if (state == State.ONGOING && transactions == transaction) {
                world.trace("the transaction times out");
                cluster.refuseForGood();
                fence();
            }
        });
    }

    private void fence() {
        Identity fenced = new Identity(current.producerId, (short) (current.epoch + 1));
        bump(null);
        writeMarkers(fenced, false);
    }

    private void bump(Identity caller) {
        previous = caller;
        current = current.epoch >= LAST_EPOCH
                ? new Identity(cluster.newProducerId(), (short) 0)
                : new Identity(current.producerId, (short) (current.epoch + 1));
    }

    /** The producer has its answer before the markers are written. */
    private void writeMarkers(Identity as, boolean commit) {
        state = State.ENDING;
        committing = commit;
        world.after(world.random().spanNs(world.injects(Fault.SLOW_MARKERS) ? 1_000 : 5), () -> {
            world.trace("%s markers are written to %s", commit ? "commit" : "abort", partitions);
            partitions.stream()
                    .map(cluster::partition)
                    .filter(Objects::nonNull)
                    .forEach(partition -> partition.writeMarker(as.producerId, as.epoch, commit));
            if (commit) {
                committedOffsets.addAll(pendingOffsets);
            }
            pendingOffsets.clear();
            partitions.clear();
            state = State.ENDED;
        });
    }
}
