package dev.waybill.simulation;

import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.Produce;
import dev.waybill.simulation.world.Payload;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;

/** One batch in one produce request, and what the producer could know about its result. */
final class ProduceAttempt {
    /** The errors that a broker gives only before the append. The engine has its own table, which this one checks. */
    private static final Set<ErrorCode> BEFORE_APPEND = EnumSet.of(
            ErrorCode.NOT_ENOUGH_REPLICAS,
            ErrorCode.CORRUPT_MESSAGE,
            ErrorCode.CONCURRENT_TRANSACTIONS,
            ErrorCode.MESSAGE_TOO_LARGE,
            ErrorCode.RECORD_LIST_TOO_LARGE,
            ErrorCode.INVALID_RECORD,
            ErrorCode.INVALID_TIMESTAMP,
            ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
            ErrorCode.UNKNOWN_PRODUCER_ID,
            ErrorCode.INVALID_TOPIC_EXCEPTION,
            ErrorCode.INVALID_REQUIRED_ACKS,
            ErrorCode.TOPIC_AUTHORIZATION_FAILED,
            ErrorCode.INVALID_REQUEST,
            ErrorCode.UNSUPPORTED_FOR_MESSAGE_FORMAT,
            ErrorCode.UNSUPPORTED_COMPRESSION_TYPE,
            ErrorCode.INVALID_PRODUCER_EPOCH,
            ErrorCode.INVALID_TXN_STATE,
            ErrorCode.TRANSACTION_ABORTABLE,
            ErrorCode.CLUSTER_AUTHORIZATION_FAILED,
            ErrorCode.UNSUPPORTED_VERSION,
            ErrorCode.INVALID_PRODUCER_ID_MAPPING,
            ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
            ErrorCode.PRODUCER_FENCED);

    private static final ThreadLocal<BufferSupplier> BUFFERS = ThreadLocal.withInitial(BufferSupplier::create);

    /** What a broker recognises a duplicate by. */
    record Numbers(long producerId, short epoch, int firstSequence, int lastSequence) {
        boolean precede(Numbers other) {
            int distance = (other.firstSequence - firstSequence) & Integer.MAX_VALUE;
            return producerId == other.producerId && epoch == other.epoch && distance > 0 && distance < 1 << 30;
        }
    }

    final TopicPartition partition;
    final Numbers numbers;
    final List<Integer> recordIds = new ArrayList<>();

    /** The broker's answer, or null. */
    ErrorCode answer;

    /** Whether the producer has had proof that this attempt wrote nothing. */
    boolean provenUnwritten;

    /** Whether any record became {@code UNKNOWN} while this attempt was in flight, and so before any proof. */
    boolean overlappedUnknownVerdict;

    ProduceAttempt(Produce.Part part) {
        MutableRecordBatch batch = MemoryRecords.readableRecords(part.batch().slice())
                .batches()
                .iterator()
                .next();
        partition = part.partition();
        numbers = new Numbers(batch.producerId(), batch.producerEpoch(), batch.baseSequence(), batch.lastSequence());
        try (var records = batch.streamingIterator(BUFFERS.get())) {
            records.forEachRemaining(record -> recordIds.add(Payload.id(record.value())));
        }
    }

    void answered(ErrorCode error) {
        answer = error;
        provenUnwritten = BEFORE_APPEND.contains(error);
    }

    boolean succeeded() {
        return answer == ErrorCode.NONE || answer == ErrorCode.DUPLICATE_SEQUENCE_NUMBER;
    }
}
