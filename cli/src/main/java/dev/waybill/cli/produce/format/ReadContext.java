package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.InputDigest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What every format needs in order to read.
 *
 * @param encoding how bytes become text
 * @param maxRecordSize the producer's {@code max.request.size}
 * @param keepsOversized whether records that are too large to send are still wanted, for the rejects file
 * @param digest takes in each byte that has been read past, for {@code --resume}
 * @param notices tells the user of something that was skipped or assumed
 */
public record ReadContext(
        Encoding encoding,
        int maxRecordSize,
        boolean keepsOversized,
        @Nullable InputDigest digest,
        Consumer<String> notices) {
    private static final int LARGEST_KEPT = 64 << 20;
    private static final int LARGEST_LINE = 1 << 30;
    private static final int PUNCTUATION = 4096;

    /** The longest line worth holding, in a format that may spend {@code expansion} bytes on one byte of a record. */
    public int lineLimit(int expansion) {
        long sendable = Math.min(LARGEST_LINE, (long) maxRecordSize * expansion);
        return (int) Math.max(sendable, keepsOversized ? LARGEST_KEPT : 0) + PUNCTUATION;
    }

    String tooLarge(long size) {
        return "too large: " + size + " bytes, and max.request.size is " + maxRecordSize;
    }
}
