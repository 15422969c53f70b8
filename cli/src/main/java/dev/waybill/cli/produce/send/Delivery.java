package dev.waybill.cli.produce.send;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.Input;
import java.io.IOException;

/**
 * A way of sending. By the time {@link #finish} returns, it has counted in the outcome counter each entry that it was given,
 * exactly once. All calls come from the loading thread.
 */
public interface Delivery {
    /** Gets ready, before any entry is read. */
    default void begin(Input input) throws IOException {}

    /** Takes an entry that is a record. */
    void send(Entry entry);

    /** Takes an entry that has a problem. */
    void refuse(Entry entry, String problem);

    /**
     * Waits for every verdict.
     *
     * @param inputEnded whether the whole input was read
     */
    void finish(boolean inputEnded);
}
