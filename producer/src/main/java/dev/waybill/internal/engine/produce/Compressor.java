package dev.waybill.internal.engine.produce;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.util.ArrayDeque;
import java.util.Locale;
import org.apache.kafka.common.KafkaException;

/** Has workers compress sealed batches, each once, with codecs that are reused. */
final class Compressor {
    private final EngineContext context;
    private final Compression kind;

    @GuardedBy("this")
    private final ArrayDeque<Codec> idle = new ArrayDeque<>();

    @GuardedBy("this")
    private boolean closed;

    /** The engine's own count of batches that are with a worker. */
    private int busy;

    Compressor(EngineContext context) {
        this.context = context;
        this.kind =
                Compression.valueOf(context.settings().batching().compression().toUpperCase(Locale.ROOT));
        // A native library that cannot load should fail the producer's construction, not its first record.
        giveBack(borrow());
    }

    boolean isEnabled() {
        return kind != Compression.NONE;
    }

    boolean isBusy() {
        return busy > 0;
    }

    /** Whether a sealed batch is in its final form. If not, {@code whenDone} runs in the engine once it is. */
    boolean isCompressed(OutgoingBatch outgoing, Runnable whenDone) {
        if (isEnabled() && outgoing.compressionState == OutgoingBatch.CompressionState.PLAIN) {
            compress(outgoing, whenDone);
        }
        return outgoing.compressionState != OutgoingBatch.CompressionState.COMPRESSING;
    }

    void compress(OutgoingBatch outgoing, Runnable whenDone) {
        outgoing.compressionState = OutgoingBatch.CompressionState.COMPRESSING;
        busy++;
        context.workers().execute(() -> {
            try {
                Codec codec = borrow();
                outgoing.batchBuffer.compress(kind, codec);
                giveBack(codec);
                context.shared().mailbox.post(() -> {
                    outgoing.compressionState = OutgoingBatch.CompressionState.DONE;
                    busy--;
                    whenDone.run();
                });
            } catch (RuntimeException | Error failure) {
                context.shared().mailbox.post(() -> {
                    throw new KafkaException("Compressing with " + kind + " failed", failure);
                });
            }
        });
    }

    private Codec borrow() {
        synchronized (this) {
            if (!idle.isEmpty()) {
                return idle.removeLast();
            }
        }
        return kind.newCodec(context.settings().batching().compressionLevel());
    }

    private synchronized void giveBack(Codec codec) {
        if (closed) {
            codec.close();
        } else {
            idle.addLast(codec);
        }
    }

    synchronized void close() {
        closed = true;
        idle.forEach(Codec::close);
        idle.clear();
    }
}
