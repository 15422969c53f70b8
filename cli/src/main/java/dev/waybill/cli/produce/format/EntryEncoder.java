package dev.waybill.cli.produce.format;

import java.io.IOException;

/** Turns the text of a record's key and value into the bytes that its topic holds. */
public interface EntryEncoder {
    /** Replaces the key and the value. After a {@link BadLine}, neither is of any use. */
    void encode(Entry entry) throws BadLine;

    /**
     * Registers the schemas, if that was asked for. Records that were encoded before this must not be sent.
     *
     * @throws IOException if the registry is down or slow
     */
    void register() throws IOException;
}
