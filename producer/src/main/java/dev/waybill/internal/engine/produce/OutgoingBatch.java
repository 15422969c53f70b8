package dev.waybill.internal.engine.produce;

import dev.waybill.delivery.Outcome;
import dev.waybill.internal.buffer.BatchBuffer;
import dev.waybill.internal.buffer.ProducerBatch;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.Verdict;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.internal.wire.batch.RecordBatchBuilder;
import dev.waybill.internal.wire.batch.SerializedRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Records that travel together, and their history: a whole {@link ProducerBatch}, or a piece of one that was broken up.
 */
final class OutgoingBatch {
    enum CompressionState {
        PLAIN,
        COMPRESSING,
        DONE
    }

    final ProducerBatch batch;
    final BatchBuffer batchBuffer;

    /** Its records' places in the batch, or null if it is the whole batch. */
    private final int @Nullable [] indexes;

    CompressionState compressionState = CompressionState.PLAIN;

    /** Null until it is first sent, and again if it must be renumbered. */
    @Nullable
    ProducerId producer;

    int sequence;

    /** Whether nothing was in flight ahead of the last attempt, so that a sequence error is about this batch. */
    boolean sentFirst;

    /**
     * The broker's answer, if it did not recognise the retry of this batch in doubt. Only the answer to a later batch can
     * still settle it, so it is not sent again.
     */
    @Nullable
    KafkaException outOfSequence;

    /** Whether the success of a later batch has shown that this one is in the log. */
    boolean provenWritten;

    /** Its offset, if that success showed this too. */
    long provenOffset = -1;

    private boolean inFlight;
    private boolean resolved;
    private boolean inDoubt;
    private int attempts;
    private int retries;
    private int broker = -1;
    private @Nullable ErrorCode lastError;

    OutgoingBatch(ProducerBatch batch) {
        this(batch, batch.batchBuffer(), null);
    }

    private OutgoingBatch(ProducerBatch batch, BatchBuffer batchBuffer, int @Nullable [] indexes) {
        this.batch = batch;
        this.batchBuffer = batchBuffer;
        this.indexes = indexes;
    }

    RecordBatchBuilder builder() {
        return batchBuffer.builder();
    }

    int count() {
        return builder().count();
    }

    /** Whether the partition's records come faster than its batches leave. */
    boolean isNearlyFull() {
        return builder().plainSize() > batch.partitionBuffer().batchLimit() / 4 * 3;
    }

    boolean isInFlight() {
        return inFlight;
    }

    boolean isResolved() {
        return resolved;
    }

    /** Whether some attempt may have been written. No later refusal undoes this. */
    boolean isInDoubt() {
        return inDoubt;
    }

    int attempts() {
        return attempts;
    }

    int retries() {
        return retries;
    }

    void spendRetry() {
        retries++;
    }

    void onSent(int brokerId) {
        inFlight = true;
        attempts++;
        broker = brokerId;
    }

    /** The attempt is over, and no socket reads the bytes any more. */
    void onAttemptEnded(ErrorCode error, boolean mayHaveWritten) {
        inFlight = false;
        inDoubt |= mayHaveWritten;
        lastError = error == ErrorCode.NONE ? lastError : error;
        if (resolved) {
            batchBuffer.release();
        }
    }

    void succeed(long baseOffset, long appendTimeMs) {
        resolve(Verdict.written(baseOffset, appendTimeMs));
    }

    /** Fails its records. A batch in flight gets its verdict now and keeps its bytes until it has returned. */
    void fail(KafkaException cause, boolean recordRefused) {
        Outcome outcome = inDoubt || inFlight ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN;
        String error = lastError == null ? null : lastError.name();

        batch.keepFailed(indexes, batchBuffer);
        resolve(Verdict.failed(cause, Failure.after(outcome, attempts, broker, error, recordRefused)));
    }

    private void resolve(Verdict verdict) {
        resolved = true;
        if (!inFlight) {
            batchBuffer.release();
        }
        batch.batchResult().decide(indexes, verdict);
    }

    /**
     * Replaces this batch, which no broker holds, with unnumbered pieces that share its history.
     *
     * @param groups for each piece, the places of its records in this batch; together they cover it
     */
    List<OutgoingBatch> breakUp(List<int[]> groups) {
        List<SerializedRecord> records = builder().records();
        List<OutgoingBatch> pieces = new ArrayList<>(groups.size());
        for (int[] group : groups) {
            BatchBuffer content = batchBuffer.piece(
                    Arrays.stream(group).mapToObj(records::get).toList());
            int[] places = indexes;
            OutgoingBatch piece = new OutgoingBatch(
                    batch,
                    content,
                    places == null
                            ? group
                            : Arrays.stream(group).map(i -> places[i]).toArray());
            piece.attempts = attempts;
            piece.retries = retries;
            piece.broker = broker;
            piece.lastError = lastError;
            pieces.add(piece);
        }
        resolved = true;
        batchBuffer.release();
        return pieces;
    }
}
