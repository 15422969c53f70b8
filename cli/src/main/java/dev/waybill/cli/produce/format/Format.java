package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Slice;
import dev.waybill.cli.produce.input.Source;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** A way of reading records from a stream. */
public interface Format {
    /**
     * Starts on one source.
     *
     * @throws dev.waybill.cli.shell.UsageException if the source as a whole does not fit the flags
     */
    Reader open(InputStream in, ReadContext context) throws IOException;

    /** What is done first about input that is compressed, or is another binary file. */
    default Source.Unpacking unpacking(Encoding encoding) {
        return encoding.isBytes() ? Source.Unpacking.BY_NAME : Source.Unpacking.BY_CONTENTS;
    }

    /** What to add to the problem with a line that does not fit its schema, if another format may be meant. */
    default String adviceOnMisfit(Slice line) {
        return "";
    }

    /** A cursor over one source's entries. */
    interface Reader extends Closeable {
        /** Fills in the next entry, with its line number as its id, or returns false at the end. */
        boolean next(Entry entry) throws IOException;

        /** The number of the first line that has not been taken. */
        long nextLine();

        @Override
        default void close() {}
    }
}
