package dev.waybill.internal.completion;

import dev.waybill.internal.support.Nanos;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * The future that {@code send} returns, and the only object that Waybill allocates for a record. It is done once the
 * record has a verdict and its callback, if any, has run. It cannot be cancelled.
 */
public final class RecordFuture implements Future<RecordMetadata> {
    private final BatchResult batchResult;
    private final long timestampMs;
    private final int keyLength;
    private final int valueLength;
    private final boolean hasCallback;
    private final int index;

    RecordFuture(
            BatchResult batchResult, int index, long timestampMs, int keyLength, int valueLength, boolean hasCallback) {
        this.batchResult = batchResult;
        this.index = index;
        this.timestampMs = timestampMs;
        this.keyLength = keyLength;
        this.valueLength = valueLength;
        this.hasCallback = hasCallback;
    }

    /** The result of the batch that holds the record. */
    public BatchResult batchResult() {
        return batchResult;
    }

    @Override
    public boolean isDone() {
        return hasCallback ? batchResult.isCalledBack(index) : batchResult.verdict(index) != null;
    }

    @Override
    public RecordMetadata get() throws InterruptedException, ExecutionException {
        await(Nanos.LONGEST);
        return result();
    }

    @Override
    public RecordMetadata get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (!await(Math.min(unit.toNanos(timeout), Nanos.LONGEST))) {
            throw new TimeoutException("The record has no verdict yet after " + unit.toMillis(timeout) + " ms");
        }
        return result();
    }

    private boolean await(long timeoutNs) throws InterruptedException {
        if (isDone()) {
            return true;
        }
        if (hasCallback) {
            batchResult
                    .incomplete()
                    .callbacks()
                    .forbid("get() on the future of a record whose callback is still to run");
        }
        return batchResult.await(this, batchResult.incomplete().clock().nanos() + Math.max(0, timeoutNs));
    }

    private RecordMetadata result() throws ExecutionException {
        Verdict verdict = batchResult.finalVerdict(index);
        if (verdict.error() != null) {
            throw new ExecutionException(verdict.error());
        }
        return batchResult.position(index, timestampMs, keyLength, valueLength);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return false;
    }

    @Override
    public boolean isCancelled() {
        return false;
    }
}
