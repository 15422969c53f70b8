package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.shell.UsageException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How far a resumable load has come. It is stored in the cluster, as text.
 *
 * @param bytes the length of the input that has been dealt with, after decompression and decoding
 * @param sha256 the hash of those bytes
 * @param firstFailedId the id of the first line that was not written, if there is one
 */
record Position(long bytes, String sha256, long written, long notWritten, long firstFailedId) {
    private static final String NAME = "waybill-resume/";
    private static final int VERSION = 1;
    private static final Pattern TEXT = Pattern.compile(NAME + VERSION
            + " bytes=(\\d{1,18}) sha256=([0-9a-f]{64}) written=(\\d{1,18}) not_written=(\\d{1,18})"
            + " first_failed=(\\d{1,7}):(\\d{1,12})");

    static Position parse(String text, String group) {
        Matcher fields = TEXT.matcher(text);
        if (!fields.matches()) {
            boolean newer = text.startsWith(NAME) && !text.startsWith(NAME + VERSION + " ");
            throw new UsageException("the position in group " + group + " was "
                    + (newer ? "saved by a newer waybill; use that one" : "not saved by waybill")
                    + ", or choose another name to start again");
        }
        return new Position(
                Long.parseLong(fields.group(1)),
                fields.group(2),
                Long.parseLong(fields.group(3)),
                Long.parseLong(fields.group(4)),
                Input.id(Integer.parseInt(fields.group(5)), Long.parseLong(fields.group(6))));
    }

    String text() {
        return NAME + VERSION + " bytes=" + bytes + " sha256=" + sha256 + " written=" + written + " not_written="
                + notWritten + " first_failed=" + Input.sourceIndex(firstFailedId) + ":" + Input.line(firstFailedId);
    }

    /** The number of entries that have a verdict. */
    long entries() {
        return written + notWritten;
    }
}
