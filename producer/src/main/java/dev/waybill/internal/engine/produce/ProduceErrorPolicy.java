package dev.waybill.internal.engine.produce;

import static dev.waybill.internal.wire.ErrorCode.NONE;

import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Produce;

/** The one table of produce errors: what each leads to, and whether the attempt that met it may have been written. */
public record ProduceErrorPolicy(Action action, boolean mayHaveWritten) {
    /** What the producer does next. */
    public enum Action {
        SUCCEED,
        RETRY,
        /** Retry, after asking where the leader is and who is in sync. */
        REFRESH_AND_RETRY,
        SPLIT,
        /** Fail the records that the broker names, or find them by halving, and send the others again. */
        DROP_INVALID_RECORDS,
        /** The broker expected other sequence numbers. */
        RESEQUENCE,
        FAIL,
        /** Fail, and end the producer. */
        HALT
    }

    /** As {@link #to(ErrorCode)}. Brokers that name no invalid record call its whole batch corrupt, each time. */
    public static ProduceErrorPolicy to(ErrorCode error, short brokerVersion) {
        boolean meansInvalid =
                error == ErrorCode.CORRUPT_MESSAGE && brokerVersion < Produce.FIRST_VERSION_WITH_RECORD_ERRORS;
        return to(meansInvalid ? ErrorCode.INVALID_RECORD : error);
    }

    static ProduceErrorPolicy to(ErrorCode error) {
        return switch (error) {
            case NONE, DUPLICATE_SEQUENCE_NUMBER -> doubtful(Action.SUCCEED);
            // The leader has appended it and could not replicate it.
            case REQUEST_TIMED_OUT -> doubtful(Action.RETRY);
            case NOT_ENOUGH_REPLICAS_AFTER_APPEND -> doubtful(Action.REFRESH_AND_RETRY);
            // Leadership, or the replica itself, can also be lost after the append.
            case NETWORK_EXCEPTION,
                    NOT_LEADER_OR_FOLLOWER,
                    KAFKA_STORAGE_ERROR,
                    UNKNOWN_TOPIC_OR_PARTITION,
                    LEADER_NOT_AVAILABLE,
                    REPLICA_NOT_AVAILABLE,
                    FENCED_LEADER_EPOCH,
                    UNKNOWN_LEADER_EPOCH,
                    UNKNOWN_TOPIC_ID,
                    INCONSISTENT_TOPIC_ID -> doubtful(Action.REFRESH_AND_RETRY);
            case NOT_ENOUGH_REPLICAS -> refused(Action.REFRESH_AND_RETRY);
            case CORRUPT_MESSAGE, CONCURRENT_TRANSACTIONS -> refused(Action.RETRY);
            case MESSAGE_TOO_LARGE, RECORD_LIST_TOO_LARGE -> refused(Action.SPLIT);
            case INVALID_RECORD, INVALID_TIMESTAMP -> refused(Action.DROP_INVALID_RECORDS);
            case OUT_OF_ORDER_SEQUENCE_NUMBER, UNKNOWN_PRODUCER_ID -> refused(Action.RESEQUENCE);
            case INVALID_TOPIC_EXCEPTION,
                    INVALID_REQUIRED_ACKS,
                    TOPIC_AUTHORIZATION_FAILED,
                    INVALID_REQUEST,
                    UNSUPPORTED_FOR_MESSAGE_FORMAT,
                    UNSUPPORTED_COMPRESSION_TYPE,
                    INVALID_PRODUCER_EPOCH,
                    INVALID_TXN_STATE,
                    TRANSACTION_ABORTABLE -> refused(Action.FAIL);
            case CLUSTER_AUTHORIZATION_FAILED,
                    UNSUPPORTED_VERSION,
                    INVALID_PRODUCER_ID_MAPPING,
                    TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
                    PRODUCER_FENCED -> refused(Action.HALT);
            default -> doubtful(error.isRetriable() ? Action.RETRY : Action.FAIL);
        };
    }

    private static ProduceErrorPolicy doubtful(Action action) {
        return new ProduceErrorPolicy(action, true);
    }

    private static ProduceErrorPolicy refused(Action action) {
        return new ProduceErrorPolicy(action, false);
    }
}
