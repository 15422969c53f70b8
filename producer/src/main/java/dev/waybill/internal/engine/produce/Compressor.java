package dev.waybill.internal.engine.produce;

import dev.waybill.internal.buffer.Buffer;
import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.util.ArrayDeque;
import java.util.Locale;
import org.apache.kafka.common.KafkaException;

/** Has workers compress sealed parcels, each once, with codecs that are reused. */
final class Compressor {
    private final Buffer buffer;
    private final Compression kind;
    private final ArrayDeque<Codec> idle = new ArrayDeque<>();
    private boolean closed;

    /** The engine's own count of parcels that are with a worker. */
    private int busy;

    Compressor(Buffer buffer) {
        this.buffer = buffer;
        this.kind =
                Compression.valueOf(buffer.settings().batching().compression().toUpperCase(Locale.ROOT));
        // A native library that cannot load should fail the producer's construction, not its first record.
        giveBack(borrow());
    }

    boolean isEnabled() {
        return kind != Compression.NONE;
    }

    boolean isBusy() {
        return busy > 0;
    }

    /** Whether a sealed parcel is in its final form. If not, {@code whenDone} runs in the engine once it is. */
    boolean isPacked(Parcel parcel, Runnable whenDone) {
        if (isEnabled() && parcel.packing == Parcel.Packing.PLAIN) {
            compress(parcel, whenDone);
        }
        return parcel.packing != Parcel.Packing.COMPRESSING;
    }

    void compress(Parcel parcel, Runnable whenDone) {
        parcel.packing = Parcel.Packing.COMPRESSING;
        busy++;
        buffer.workers().execute(() -> {
            try {
                Codec codec = borrow();
                parcel.payload.compress(kind, codec);
                giveBack(codec);
                buffer.mailbox().post(() -> {
                    parcel.packing = Parcel.Packing.DONE;
                    busy--;
                    whenDone.run();
                });
            } catch (RuntimeException | Error failure) {
                buffer.mailbox().post(() -> {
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
        return kind.newCodec(buffer.settings().batching().compressionLevel());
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
