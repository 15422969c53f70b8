package dev.waybill.internal.wire.codec;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.function.Consumer;

/** Codecs of one kind and level, which workers borrow. Thread-safe. */
public final class CodecPool {
    private final Compression kind;
    private final int level;

    @GuardedBy("this")
    private final ArrayDeque<Codec> idle = new ArrayDeque<>();

    @GuardedBy("this")
    private boolean closed;

    /** Makes a pool for a value of {@code compression.type}. */
    public CodecPool(String type, int level) {
        this.kind = Compression.valueOf(type.toUpperCase(Locale.ROOT));
        this.level = level;
        // A native library that cannot load should fail the producer's construction, not its first record.
        giveBack(borrow());
    }

    public Compression kind() {
        return kind;
    }

    /** Lends a codec for the length of the call. */
    public void use(Consumer<Codec> work) {
        Codec codec = borrow();
        work.accept(codec);
        giveBack(codec);
    }

    private Codec borrow() {
        synchronized (this) {
            if (!idle.isEmpty()) {
                return idle.removeLast();
            }
        }
        return kind.newCodec(level);
    }

    private synchronized void giveBack(Codec codec) {
        if (closed) {
            codec.close();
        } else {
            idle.addLast(codec);
        }
    }

    public synchronized void close() {
        closed = true;
        idle.forEach(Codec::close);
        idle.clear();
    }
}
