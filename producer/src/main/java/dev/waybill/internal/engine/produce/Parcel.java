package dev.waybill.internal.engine.produce;

import dev.waybill.delivery.Outcome;
import dev.waybill.internal.buffer.Batch;
import dev.waybill.internal.buffer.Payload;
import dev.waybill.internal.completion.Failure;
import dev.waybill.internal.completion.Verdict;
import dev.waybill.internal.wire.ErrorCode;
import dev.waybill.internal.wire.batch.LooseRecord;
import dev.waybill.internal.wire.batch.ProducerId;
import dev.waybill.internal.wire.batch.RecordBlock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Records that travel together, and their history: a whole {@link Batch}, or a piece of one that was broken up. */
final class Parcel {
    enum Packing {
        PLAIN,
        COMPRESSING,
        DONE
    }

    final Batch batch;
    final Payload payload;

    /** Its records' places in the batch, or null if it is the whole batch. */
    private final int @Nullable [] indexes;

    Packing packing = Packing.PLAIN;

    /** Null until it is first sent, and again if it must be renumbered. */
    @Nullable
    ProducerId producer;

    int sequence;

    /** Whether nothing was in flight ahead of the last attempt, so that a sequence error is about this parcel. */
    boolean sentFirst;

    private boolean inFlight;
    private boolean resolved;
    private boolean inDoubt;
    private int attempts;
    private int retries;
    private int broker = -1;
    private @Nullable ErrorCode lastError;

    Parcel(Batch batch) {
        this(batch, batch.payload(), null);
    }

    private Parcel(Batch batch, Payload payload, int @Nullable [] indexes) {
        this.batch = batch;
        this.payload = payload;
        this.indexes = indexes;
    }

    RecordBlock block() {
        return payload.block();
    }

    int count() {
        return block().count();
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

    void departed(int brokerId) {
        inFlight = true;
        attempts++;
        broker = brokerId;
    }

    /** The attempt is over, and no socket reads the bytes any more. */
    void returned(ErrorCode error, boolean mayHaveWritten) {
        inFlight = false;
        inDoubt |= mayHaveWritten;
        lastError = error == ErrorCode.NONE ? lastError : error;
        if (resolved) {
            payload.release();
        }
    }

    void succeed(long baseOffset, long appendTimeMs) {
        resolve(Verdict.written(baseOffset, appendTimeMs));
    }

    /** Fails its records. A parcel in flight gets its verdict now and keeps its bytes until it has returned. */
    void fail(KafkaException cause, boolean recordRefused) {
        Outcome outcome = inDoubt || inFlight ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN;
        String error = lastError == null ? null : lastError.name();
        batch.seal();
        batch.keepFailed(indexes, payload);
        resolve(Verdict.failed(cause, Failure.after(outcome, attempts, broker, error, recordRefused)));
    }

    private void resolve(Verdict verdict) {
        resolved = true;
        if (!inFlight) {
            payload.release();
        }
        batch.receipt().decide(indexes, verdict);
    }

    /**
     * Replaces this parcel, which no broker holds, with unnumbered pieces that share its history.
     *
     * @param groups for each piece, the places of its records in this parcel; together they cover it
     */
    List<Parcel> breakUp(List<int[]> groups) {
        List<LooseRecord> records = block().records();
        List<Parcel> pieces = new ArrayList<>(groups.size());
        for (int[] group : groups) {
            Payload content =
                    payload.piece(Arrays.stream(group).mapToObj(records::get).toList());
            int[] places = indexes;
            Parcel piece = new Parcel(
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
        payload.release();
        return pieces;
    }
}
