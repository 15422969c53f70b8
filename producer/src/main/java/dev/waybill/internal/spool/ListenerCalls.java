package dev.waybill.internal.spool;

import dev.waybill.delivery.SpoolListener;
import dev.waybill.internal.buffer.SharedState;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.NumberedBatch;
import dev.waybill.internal.spool.log.RecordReader;
import dev.waybill.internal.spool.log.SpoolLog;
import dev.waybill.internal.spool.log.SpoolQueue;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands records to the application's listener on the callback thread, and counts the memory that they hold until then. */
final class ListenerCalls {
    private static final Logger LOG = LoggerFactory.getLogger(ListenerCalls.class);

    private interface Event {
        void tell(SpoolListener listener, ProducerRecord<byte[], byte[]> record, long index);
    }

    private final SharedState shared;
    private final RecordReader reader;
    private final @Nullable SpoolListener listener;
    private final long mostBytes;
    private final AtomicLong queuedBytes = new AtomicLong();

    ListenerCalls(SharedState shared, RecordReader reader, @Nullable SpoolListener listener) {
        this.shared = shared;
        this.reader = reader;
        this.listener = listener;
        this.mostBytes = shared.settings.batching().memoryBytes() / 8;
    }

    /** Whether the listener has so much still to hear that nothing more should be delivered or set aside. */
    boolean isBehind() {
        return queuedBytes.get() > mostBytes;
    }

    /** Call it while the records are still in their queue. */
    void delivered(SpoolQueue queue, NumberedBatch batch, long offset) {
        try {
            for (long next = batch.first(); listener != null && queue.firstFrom(next) < batch.end(); ) {
                Frame.Records frame = reader.read(queue, next);
                if (frame == null) {
                    return;
                }
                tell(
                        frame.copy(),
                        batch.end(),
                        (heard, record, index) ->
                                heard.onDelivered(record, offset < 0 ? -1 : offset + index - batch.first()));
                next = frame.end();
            }
        } catch (IOException failure) {
            LOG.error(
                    "The listener misses records of {} that could not be read again: {}",
                    queue.id(),
                    failure.toString());
        }
    }

    void setAside(Frame.Records frame) {
        tell(frame, frame.end(), (heard, record, index) -> heard.onSetAside(record, frame.error()));
    }

    private void tell(Frame.Records frame, long end, Event event) {
        SpoolListener heard = listener;
        if (heard == null) {
            return;
        }
        long bytes = SpoolLog.costOf("", frame.records().bytes().remaining());
        queuedBytes.addAndGet(bytes);
        shared.callbacks.execute(() -> {
            List<ProducerRecord<byte[], byte[]>> records = frame.toProducerRecords();
            for (int i = 0; i < records.size() && frame.first() + i < end; i++) {
                try {
                    event.tell(heard, records.get(i), frame.first() + i);
                } catch (Throwable thrown) {
                    LOG.error("The spool's listener threw. The producer goes on.", thrown);
                }
            }
            if (queuedBytes.getAndAdd(-bytes) > mostBytes) {
                shared.batchMailbox.wakeEngine();
            }
        });
    }
}
