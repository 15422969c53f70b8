package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.InputDigest;
import dev.waybill.cli.produce.input.LastLine;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every format needs in order to read.
 *
 * @param encoding how bytes become text
 * @param maxRecordSize the producer's {@code max.request.size}
 * @param keepsOversized whether records that are too large to send are still wanted, for the rejects file
 * @param digest takes in each byte that has been read past, for {@code --resume}
 * @param typed whether a person is typing the input, so that no line may wait for the next
 * @param lastLine is asked about a last line that has no line end
 * @param notices tells the user of something that was skipped or assumed
 */
public record ReadContext(
        Encoding encoding,
        int maxRecordSize,
        boolean keepsOversized,
        @Nullable InputDigest digest,
        boolean typed,
        Supplier<LastLine> lastLine,
        Consumer<String> notices) {
    private static final int LARGEST_KEPT = 64 << 20;
    private static final int LARGEST_LINE = 1 << 30;
    private static final int PUNCTUATION = 4096;

    /** A context in which every last line is complete. */
    public ReadContext(
            Encoding encoding,
            int maxRecordSize,
            boolean keepsOversized,
            @Nullable InputDigest digest,
            boolean typed,
            Consumer<String> notices) {
        this(encoding, maxRecordSize, keepsOversized, digest, typed, () -> LastLine.COMPLETE, notices);
    }

    ReadContext withLastLine(Supplier<LastLine> decision) {
        return new ReadContext(encoding, maxRecordSize, keepsOversized, digest, typed, decision, notices);
    }

    /** The longest line worth holding, in a format that may spend {@code expansion} bytes on one byte of a record. */
    public int lineLimit(int expansion) {
        long sendable = Math.min(LARGEST_LINE, (long) maxRecordSize * expansion);
        return (int) Math.max(sendable, keepsOversized ? LARGEST_KEPT : 0) + PUNCTUATION;
    }

    String tooLarge(long size) {
        return "too large: " + size + " bytes, and max.request.size is " + maxRecordSize;
    }
}
