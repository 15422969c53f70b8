package dev.waybill.internal.engine.produce;

import dev.waybill.internal.engine.connection.EngineContext;
import dev.waybill.internal.wire.codec.CodecPool;
import dev.waybill.internal.wire.codec.Compression;
import org.apache.kafka.common.KafkaException;

/** Has workers compress sealed batches, each once, with codecs that are reused. */
final class Compressor {
    private final EngineContext context;
    private final Compression kind;

    private final CodecPool codecs;

    /** The engine's own count of batches that are with a worker. */
    private int busy;

    Compressor(EngineContext context) {
        this.context = context;
        this.codecs = new CodecPool(
                context.settings().batching().compression(),
                context.settings().batching().compressionLevel());
        this.kind = codecs.kind();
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
                codecs.use(codec -> outgoing.batchBuffer.compress(kind, codec));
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

    void close() {
        codecs.close();
    }
}
