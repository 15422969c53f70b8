package dev.waybill.bench.driver;

import dev.waybill.bench.plan.SendPattern;
import java.io.Closeable;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** A way to send records. */
interface Client extends Closeable {
    /**
     * How many records a flat-out loop sends from a method of its own. The JIT compiler then treats that method as it
     * would an application's, and keeps its code when the loop around it ends.
     */
    int BURST = 64;

    /** How many threads call {@link #send} at once. */
    int threads();

    /** Sends for as long as {@code running} holds, and returns the number of records sent. */
    long send(int thread, SendPattern pattern, BooleanSupplier running) throws Exception;

    /** Waits until every record sent has been reported to the completions. */
    void flush();

    /** For a client that keeps records in a store of its own: how many that has gained since the last call. */
    default OptionalLong newlyStored() {
        return OptionalLong.empty();
    }
}
