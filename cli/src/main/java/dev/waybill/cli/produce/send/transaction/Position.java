package dev.waybill.cli.produce.send.transaction;

import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.shell.UsageException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far a resumable load has come. It is stored in the cluster, as text.
 *
 * @param bytes the length of the input that has been dealt with, after decompression and decoding; for a followed log,
 *     in its current file
 * @param sha256 the hash of those bytes
 * @param firstFailedId the id of the first line that was not written, if there is one
 * @param file which file of a followed log this is in; null for any other input
 */
record Position(
        long bytes,
        String sha256,
        long written,
        long notWritten,
        long firstFailedId,
        @Nullable CurrentFile file) {
    private static final String PLAIN = "waybill-resume/";
    private static final String FOLLOWED = "waybill-follow/";
    private static final int VERSION = 1;
    private static final String COMMON = VERSION
            + " bytes=(\\d{1,18}) sha256=([0-9a-f]{64}) written=(\\d{1,18}) not_written=(\\d{1,18})"
            + " first_failed=(\\d{1,7}):(\\d{1,12})";
    private static final Pattern PLAIN_TEXT = Pattern.compile(PLAIN + COMMON);
    private static final Pattern FOLLOWED_TEXT = Pattern.compile(
            FOLLOWED + COMMON + " in_earlier_files=(\\d{1,18}) start_bytes=(\\d{1,18}) start_sha256=([0-9a-f]{64})");

    /**
     * One file of a followed log. It is known by its start, which tells a new file from one that has been edited.
     *
     * @param earlierEntries how many entries came from the files before it
     * @param startBytes its length up to the end of its first entry
     */
    record CurrentFile(long earlierEntries, long startBytes, String startSha256) {}

    static Position parse(String text, String group) {
        boolean followed = text.startsWith(FOLLOWED);
        Matcher fields = (followed ? FOLLOWED_TEXT : PLAIN_TEXT).matcher(text);
        if (!fields.matches()) {
            String name = followed ? FOLLOWED : PLAIN;
            boolean newer = text.startsWith(name) && !text.startsWith(name + VERSION + " ");
            throw new UsageException("the position in group " + group + " was "
                    + (newer ? "saved by a newer waybill; use that one" : "not saved by waybill")
                    + ", or choose another name to start again");
        }
        return new Position(
                Long.parseLong(fields.group(1)),
                fields.group(2),
                Long.parseLong(fields.group(3)),
                Long.parseLong(fields.group(4)),
                Input.id(Integer.parseInt(fields.group(5)), Long.parseLong(fields.group(6))),
                followed
                        ? new CurrentFile(
                                Long.parseLong(fields.group(7)), Long.parseLong(fields.group(8)), fields.group(9))
                        : null);
    }

    String text() {
        String common = VERSION + " bytes=" + bytes + " sha256=" + sha256 + " written=" + written + " not_written="
                + notWritten + " first_failed=" + Input.sourceIndex(firstFailedId) + ":" + Input.line(firstFailedId);
        return file == null
                ? PLAIN + common
                : FOLLOWED + common + " in_earlier_files=" + file.earlierEntries + " start_bytes=" + file.startBytes
                        + " start_sha256=" + file.startSha256;
    }

    /** The number of entries that have a verdict. */
    long entries() {
        return written + notWritten;
    }

    /** How many of those are not within {@link #bytes}. */
    long earlierEntries() {
        return file == null ? 0 : file.earlierEntries;
    }
}
