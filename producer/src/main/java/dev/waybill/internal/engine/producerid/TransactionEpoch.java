package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.engine.connection.ClusterInfo;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.batch.ProducerId;
import org.jspecify.annotations.Nullable;

/**
 * The producer id and epoch that a transactional id holds, and the transaction version that goes with them.
 *
 * <p>Under version 1 the epoch outlives a transaction, so a delayed copy of any request could act on the next one.
 * Whenever an attempt went unanswered, the epoch is therefore raised before the next transaction sends anything.
 * Version 2 raises it at every end.
 */
final class TransactionEpoch {
    private static final int LAST_V1_PRODUCE = 11;
    private static final int LAST_V1_COORDINATOR_CALL = 4;

    private final ClusterInfo cluster;
    private ProducerId producer = ProducerId.NONE;
    private boolean v2;
    private boolean invalid;
    private boolean mustBeRaised;

    TransactionEpoch(ClusterInfo cluster) {
        this.cluster = cluster;
    }

    ProducerId producer() {
        return producer;
    }

    /** Whether partitions and groups join a transaction by being written to. */
    boolean isV2() {
        return v2;
    }

    /** A request's version tells the broker which transaction version its sender follows. */
    int versionCeiling(Api api) {
        if (v2) {
            return Short.MAX_VALUE;
        }
        return switch (api) {
            case PRODUCE -> LAST_V1_PRODUCE;
            case END_TXN, TXN_OFFSET_COMMIT -> LAST_V1_COORDINATOR_CALL;
            default -> Short.MAX_VALUE;
        };
    }

    /** Rules this epoch out for the next transaction: a request may still be on its way, or sequences have a gap. */
    void invalidate() {
        invalid = true;
    }

    boolean isInvalid() {
        return invalid;
    }

    /** Whether nothing may be sent until the coordinator has {@link #granted} another. */
    boolean mustBeRaised() {
        return mustBeRaised;
    }

    /**
     * Whether no epoch was given out between the one held and this one. A coordinator before Kafka 2.5 raises the epoch
     * for anyone who asks, so this is the only sign that the producer has not just taken the id back from a successor.
     */
    boolean isDirectlyBefore(ProducerId fresh) {
        return fresh.id() == producer.id() && fresh.epoch() == producer.epoch() + 1;
    }

    void granted(ProducerId fresh) {
        producer = fresh;
        v2 = cluster.hasTransactionsV2();
        invalid = false;
        mustBeRaised = false;
    }

    /** A transaction is over. {@code next} is the id that its end brought, if it brought one. */
    void transactionEnded(@Nullable ProducerId next) {
        if (next != null && next.id() >= 0) {
            producer = next;
            invalid = false;
        }
        boolean upgraded = !v2 && cluster.hasTransactionsV2();
        mustBeRaised = invalid || upgraded;
        v2 &= cluster.hasTransactionsV2();
    }
}
