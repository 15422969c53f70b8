package dev.waybill.internal.wire;

import static dev.waybill.internal.wire.ErrorCode.NONE;

import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.BrokerNotAvailableException;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.ConcurrentTransactionsException;
import org.apache.kafka.common.errors.CoordinatorLoadInProgressException;
import org.apache.kafka.common.errors.CoordinatorNotAvailableException;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.errors.DuplicateSequenceException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.FencedLeaderEpochException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.IllegalGenerationException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.InconsistentTopicIdException;
import org.apache.kafka.common.errors.InvalidCommitOffsetSizeException;
import org.apache.kafka.common.errors.InvalidGroupIdException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidRequiredAcksException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.apache.kafka.common.errors.LeaderNotAvailableException;
import org.apache.kafka.common.errors.ListenerNotFoundException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.NotControllerException;
import org.apache.kafka.common.errors.NotCoordinatorException;
import org.apache.kafka.common.errors.NotEnoughReplicasAfterAppendException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.NotLeaderOrFollowerException;
import org.apache.kafka.common.errors.OffsetMetadataTooLarge;
import org.apache.kafka.common.errors.OffsetNotAvailableException;
import org.apache.kafka.common.errors.OffsetOutOfRangeException;
import org.apache.kafka.common.errors.OperationNotAttemptedException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RebootstrapRequiredException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.ReplicaNotAvailableException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.StaleMemberEpochException;
import org.apache.kafka.common.errors.TelemetryTooLargeException;
import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.TransactionCoordinatorFencedException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.UnknownLeaderEpochException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownProducerIdException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.errors.UnknownSubscriptionIdException;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedCompressionTypeException;
import org.apache.kafka.common.errors.UnsupportedForMessageFormatException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Kafka's exception for each error. It is apart from {@link ErrorCode} so that these classes load only on a failure. */
final class ErrorExceptions {
    private ErrorExceptions() {}

    static ApiException create(ErrorCode error, String message) {
        return switch (error) {
            case NONE -> throw new IllegalStateException("Success has no exception: " + message);
            case UNKNOWN_SERVER_ERROR -> new UnknownServerException(message);
            case OFFSET_OUT_OF_RANGE -> new OffsetOutOfRangeException(message);
            case OFFSET_NOT_AVAILABLE -> new OffsetNotAvailableException(message);
            case CORRUPT_MESSAGE -> new CorruptRecordException(message);
            case UNKNOWN_TOPIC_OR_PARTITION -> new UnknownTopicOrPartitionException(message);
            case LEADER_NOT_AVAILABLE -> new LeaderNotAvailableException(message);
            case NOT_LEADER_OR_FOLLOWER -> new NotLeaderOrFollowerException(message);
            case REQUEST_TIMED_OUT -> new TimeoutException(message);
            case BROKER_NOT_AVAILABLE -> new BrokerNotAvailableException(message);
            case REPLICA_NOT_AVAILABLE -> new ReplicaNotAvailableException(message);
            case MESSAGE_TOO_LARGE -> new RecordTooLargeException(message);
            case OFFSET_METADATA_TOO_LARGE -> new OffsetMetadataTooLarge(message);
            case NETWORK_EXCEPTION -> new NetworkException(message);
            case COORDINATOR_LOAD_IN_PROGRESS -> new CoordinatorLoadInProgressException(message);
            case COORDINATOR_NOT_AVAILABLE -> new CoordinatorNotAvailableException(message);
            case NOT_COORDINATOR -> new NotCoordinatorException(message);
            case INVALID_TOPIC_EXCEPTION -> new InvalidTopicException(message);
            case RECORD_LIST_TOO_LARGE -> new RecordBatchTooLargeException(message);
            case NOT_ENOUGH_REPLICAS -> new NotEnoughReplicasException(message);
            case NOT_ENOUGH_REPLICAS_AFTER_APPEND -> new NotEnoughReplicasAfterAppendException(message);
            case INVALID_REQUIRED_ACKS -> new InvalidRequiredAcksException(message);
            case ILLEGAL_GENERATION -> new IllegalGenerationException(message);
            case INVALID_GROUP_ID -> new InvalidGroupIdException(message);
            case UNKNOWN_MEMBER_ID -> new UnknownMemberIdException(message);
            case REBALANCE_IN_PROGRESS -> new RebalanceInProgressException(message);
            case INVALID_COMMIT_OFFSET_SIZE -> new InvalidCommitOffsetSizeException(message);
            case TOPIC_AUTHORIZATION_FAILED -> new TopicAuthorizationException(message);
            case GROUP_AUTHORIZATION_FAILED -> new GroupAuthorizationException(message);
            case CLUSTER_AUTHORIZATION_FAILED -> new ClusterAuthorizationException(message);
            case INVALID_TIMESTAMP -> new InvalidTimestampException(message);
            case UNSUPPORTED_SASL_MECHANISM -> new UnsupportedSaslMechanismException(message);
            case ILLEGAL_SASL_STATE -> new IllegalSaslStateException(message);
            case UNSUPPORTED_VERSION -> new UnsupportedVersionException(message);
            case INVALID_PARTITIONS -> new InvalidPartitionsException(message);
            case INVALID_REPLICATION_FACTOR -> new InvalidReplicationFactorException(message);
            case NOT_CONTROLLER -> new NotControllerException(message);
            case INVALID_REQUEST -> new InvalidRequestException(message);
            case UNSUPPORTED_FOR_MESSAGE_FORMAT -> new UnsupportedForMessageFormatException(message);
            case POLICY_VIOLATION -> new PolicyViolationException(message);
            case OUT_OF_ORDER_SEQUENCE_NUMBER -> new OutOfOrderSequenceException(message);
            case DUPLICATE_SEQUENCE_NUMBER -> new DuplicateSequenceException(message);
            case INVALID_PRODUCER_EPOCH -> new InvalidProducerEpochException(message);
            case INVALID_TXN_STATE -> new InvalidTxnStateException(message);
            case INVALID_PRODUCER_ID_MAPPING -> new InvalidPidMappingException(message);
            case INVALID_TRANSACTION_TIMEOUT -> new InvalidTxnTimeoutException(message);
            case CONCURRENT_TRANSACTIONS -> new ConcurrentTransactionsException(message);
            case TRANSACTION_COORDINATOR_FENCED -> new TransactionCoordinatorFencedException(message);
            case TRANSACTIONAL_ID_AUTHORIZATION_FAILED -> new TransactionalIdAuthorizationException(message);
            case OPERATION_NOT_ATTEMPTED -> new OperationNotAttemptedException(message);
            case KAFKA_STORAGE_ERROR -> new KafkaStorageException(message);
            case SASL_AUTHENTICATION_FAILED -> new SaslAuthenticationException(message);
            case UNKNOWN_PRODUCER_ID -> new UnknownProducerIdException(message);
            case GROUP_ID_NOT_FOUND -> new GroupIdNotFoundException(message);
            case LISTENER_NOT_FOUND -> new ListenerNotFoundException(message);
            case FENCED_LEADER_EPOCH -> new FencedLeaderEpochException(message);
            case UNKNOWN_LEADER_EPOCH -> new UnknownLeaderEpochException(message);
            case UNSUPPORTED_COMPRESSION_TYPE -> new UnsupportedCompressionTypeException(message);
            case FENCED_INSTANCE_ID -> new FencedInstanceIdException(message);
            case INVALID_RECORD -> new InvalidRecordException(message);
            case THROTTLING_QUOTA_EXCEEDED -> new ThrottlingQuotaExceededException(message);
            case PRODUCER_FENCED -> new ProducerFencedException(message);
            case UNKNOWN_TOPIC_ID -> new UnknownTopicIdException(message);
            case INCONSISTENT_TOPIC_ID -> new InconsistentTopicIdException(message);
            case STALE_MEMBER_EPOCH -> new StaleMemberEpochException(message);
            case UNKNOWN_SUBSCRIPTION_ID -> new UnknownSubscriptionIdException(message);
            case TELEMETRY_TOO_LARGE -> new TelemetryTooLargeException(message);
            case TRANSACTION_ABORTABLE -> new TransactionAbortableException(message);
            case REBOOTSTRAP_REQUIRED -> rebootstrapRequired(message);
        };
    }

    private static ApiException rebootstrapRequired(String message) {
        try {
            return SinceKafka4.rebootstrapRequired(message);
        } catch (NoClassDefFoundError besideKafka3) {
            return new ApiException(message);
        }
    }

    /** Names the classes that kafka-clients 3.9 lacks, so that only this class fails to link there. */
    private static final class SinceKafka4 {
        private SinceKafka4() {}

        static ApiException rebootstrapRequired(String message) {
            return new RebootstrapRequiredException(message);
        }
    }
}
