package dev.waybill.internal.engine.connection;

import dev.waybill.internal.wire.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Puts a broker's error code into words that say what to do about it. */
public final class ErrorAdvice {
    private ErrorAdvice() {}

    /** The code's name, the broker's own message if it gave one, and the remedy if there is a usual one. */
    public static String explain(ErrorCode error, @Nullable String brokerMessage) {
        String remedy = remedy(error);
        return error
                + (brokerMessage == null || brokerMessage.isBlank() ? "" : " (" + brokerMessage.strip() + ")")
                + (remedy == null ? "" : ". " + remedy);
    }

    private static @Nullable String remedy(ErrorCode error) {
        return switch (error) {
            case NOT_ENOUGH_REPLICAS, NOT_ENOUGH_REPLICAS_AFTER_APPEND ->
                "Bring brokers back, or lower the topic's min.insync.replicas";
            case MESSAGE_TOO_LARGE -> "Send less, or raise the topic's max.message.bytes";
            case RECORD_LIST_TOO_LARGE -> "Send less, or raise the topic's segment.bytes";
            case INVALID_TIMESTAMP -> "Check the timestamp against the topic's message.timestamp.*.max.ms settings";
            case INVALID_TOPIC_EXCEPTION ->
                "A name has up to 249 letters, digits, '.', '_' and '-', and must not be an internal topic's";
            case TOPIC_AUTHORIZATION_FAILED -> "Grant this principal the Write ACL on the topic";
            case GROUP_AUTHORIZATION_FAILED -> "Grant this principal the Read ACL on the group";
            case TRANSACTIONAL_ID_AUTHORIZATION_FAILED -> "Grant this principal the Write ACL on the transactional.id";
            case CLUSTER_AUTHORIZATION_FAILED ->
                "Grant this principal the Write ACL on a topic or IdempotentWrite on the cluster";
            case INVALID_TRANSACTION_TIMEOUT ->
                "Lower transaction.timeout.ms to the broker's transaction.max.timeout.ms";
            case PRODUCER_FENCED, INVALID_PRODUCER_EPOCH ->
                "A newer producer has this transactional.id, or the transaction outlasted transaction.timeout.ms";
            case INVALID_PRODUCER_ID_MAPPING -> "The transactional.id has expired at the broker: make a new producer";
            case OUT_OF_ORDER_SEQUENCE_NUMBER, UNKNOWN_PRODUCER_ID ->
                "An earlier batch failed, or the broker has lost this producer's state or data";
            case UNSUPPORTED_COMPRESSION_TYPE -> "Choose another compression.type";
            case UNKNOWN_TOPIC_OR_PARTITION, UNKNOWN_TOPIC_ID -> "Check the topic's name, or create it";
            default -> null;
        };
    }
}
