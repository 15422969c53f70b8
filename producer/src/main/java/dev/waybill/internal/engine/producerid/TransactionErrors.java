package dev.waybill.internal.engine.producerid;

import dev.waybill.internal.engine.connection.ErrorAdvice;
import dev.waybill.internal.wire.Api;
import dev.waybill.internal.wire.ErrorCode;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** What a coordinator's definite errors mean: the end of the transaction or of the producer, and which exception. */
final class TransactionErrors {
    private TransactionErrors() {}

    /** Whether an abort cures this error. Any other is the end of the producer. */
    static boolean isAbortable(Api api, ErrorCode error) {
        return switch (error) {
            case PRODUCER_FENCED,
                    INVALID_PRODUCER_EPOCH,
                    TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
                    INVALID_TXN_STATE,
                    INVALID_PRODUCER_ID_MAPPING -> false;
            case TRANSACTION_ABORTABLE, GROUP_AUTHORIZATION_FAILED, FENCED_INSTANCE_ID, UNKNOWN_PRODUCER_ID -> true;
            default -> isStaleMember(error) || api == Api.ADD_PARTITIONS_TO_TXN;
        };
    }

    static KafkaException exception(Api api, ErrorCode error, String note) {
        String message = "The coordinator refused " + api + ": " + ErrorAdvice.explain(error, null) + note;
        if (error == ErrorCode.UNSUPPORTED_VERSION) {
            return error.exception(message
                    + (api == Api.TXN_OFFSET_COMMIT
                            ? ". A consumer's group metadata needs Kafka 2.5 or later: upgrade the broker, or give the group's id alone"
                            : ". The broker does not support transactions"));
        }
        if (error == ErrorCode.PRODUCER_FENCED || error == ErrorCode.INVALID_PRODUCER_EPOCH) {
            return new ProducerFencedException(message);
        }
        return isStaleMember(error)
                ? new CommitFailedException(message + ". The consumer no longer holds these partitions")
                : error.exception(message);
    }

    static KafkaException epochSkipped() {
        return new ProducerFencedException(
                "The epoch of this transactional.id has moved by more than the one step that was asked for."
                        + " Another producer may have taken the id, which a broker before Kafka 2.5 cannot rule out");
    }

    /** As {@link #exception}, naming the topics among {@code partitions} if it is they that were refused. */
    static KafkaException forPartitions(ErrorCode error, Set<TopicPartition> partitions) {
        KafkaException plain = exception(Api.ADD_PARTITIONS_TO_TXN, error, "");
        if (error != ErrorCode.TOPIC_AUTHORIZATION_FAILED) {
            return plain;
        }
        Set<String> topics = partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet());
        return new TopicAuthorizationException(plain.getMessage() + " (one of " + topics + ")", topics);
    }

    /** The error that decides a reply about several partitions: a definite one before a transient one. */
    static ErrorCode worst(Map<TopicPartition, ErrorCode> errors) {
        ErrorCode worst = ErrorCode.NONE;
        for (ErrorCode error : errors.values()) {
            worst = weight(error) > weight(worst) ? error : worst;
        }
        return worst;
    }

    private static int weight(ErrorCode error) {
        return switch (error) {
            case NONE -> 0;
            case OPERATION_NOT_ATTEMPTED -> 1;
            default -> error.isRetriable() ? 2 : 3;
        };
    }

    private static boolean isStaleMember(ErrorCode error) {
        return switch (error) {
            case ILLEGAL_GENERATION, UNKNOWN_MEMBER_ID, GROUP_ID_NOT_FOUND, STALE_MEMBER_EPOCH -> true;
            default -> false;
        };
    }
}
