package dev.waybill.cli.produce.format;

/** Turns the text of a record's key and value into the bytes that its topic holds. */
public interface EntryEncoder {
    /** Replaces the key and the value. After a {@link BadLine}, neither is of any use. */
    void encode(Entry entry) throws BadLine;
}
