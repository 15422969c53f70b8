package dev.waybill.internal.completion;

import dev.waybill.internal.support.BytePool;
import dev.waybill.internal.support.PackedNumbers;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.Callback;
import org.jspecify.annotations.Nullable;

/** The records of one batch that have a callback, with what each must be told. It does not keep their futures alive. */
final class CallbackList {
    private static final int ENTRY_BYTES = 4 * Integer.BYTES + Long.BYTES;

    private final PackedNumbers entries;

    /** One for each run of records that share a callback. */
    private final List<Callback> callbacks = new ArrayList<>(1);

    private @Nullable Callback last;

    CallbackList(BytePool pool) {
        this.entries = new PackedNumbers(pool);
    }

    void add(int index, long timestampMs, int keyLength, int valueLength, Callback callback) {
        entries.ensure(ENTRY_BYTES);
        if (callback != last) {
            callbacks.add(callback);
            last = callback;
        }
        entries.addInt(index);
        entries.addInt(callbacks.size() - 1);
        entries.addLong(timestampMs);
        entries.addInt(keyLength);
        entries.addInt(valueLength);
    }

    /** Runs the callbacks in order, and completes each one's future before it runs the next. */
    void report(BatchResult batchResult) {
        while (entries.hasNext()) {
            reportNext(batchResult);
        }
        entries.release();
    }

    private void reportNext(BatchResult batchResult) {
        int index = entries.nextInt();
        Callback callback = callbacks.get(entries.nextInt());
        long timestampMs = entries.nextLong();
        int keyLength = entries.nextInt();
        int valueLength = entries.nextInt();
        Exception error = batchResult.finalVerdict(index).error();
        if (error == null) {
            CallbackExecutor.call(callback, batchResult.position(index, timestampMs, keyLength, valueLength), null);
        } else {
            CallbackExecutor.call(callback, CallbackExecutor.noPosition(batchResult.partition()), error);
        }
        batchResult.calledBack(index);
    }
}
