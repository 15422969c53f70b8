package dev.waybill.cli.produce.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the lines of a stream, in one reused buffer. A line past the limit is measured and dropped as it goes
 * by. The stream is read only when the buffer holds no whole line, so if a read fails, no whole line is lost.
 */
public final class Lines {
    private static final int CHUNK = 128 * 1024;

    private final InputStream in;
    private final Framing framing;
    private final int limit;
    private final @Nullable InputDigest digest;
    private final Supplier<LastLine> lastLine;
    private final Slice line = new Slice();

    private byte[] buffer = new byte[CHUNK];
    private int start;
    private int end;
    private boolean ended;
    private LastLine ending = LastLine.COMPLETE;
    private long length;
    private long number;
    private long nextNumber = 1;

    /** Lines of up to {@code limit} bytes are held. Each byte passed, held or not, goes into the digest. */
    public Lines(InputStream in, Framing framing, int limit, @Nullable InputDigest digest) {
        this(in, framing, limit, digest, () -> LastLine.COMPLETE);
    }

    /** The same, where {@code lastLine} is asked about a last line that has no terminator. */
    public Lines(
            InputStream in, Framing framing, int limit, @Nullable InputDigest digest, Supplier<LastLine> lastLine) {
        this.lastLine = lastLine;
        this.in = in;
        this.framing = framing;
        this.limit = limit;
        this.digest = digest;
    }

    /** Moves to the next line, if there is one. The last needs no terminator. */
    public boolean next() throws IOException {
        int after = framing.findEnd(buffer, start, end);
        if (after < 0) {
            return nextFromStream();
        }
        take(after, framing.terminatorLength(buffer, start, after), 0);
        return true;
    }

    /** The line without its terminator, valid until the next move; null if it was past the limit. */
    public Slice line() {
        return line;
    }

    /** The line's length in bytes, whether or not it was held. */
    public long length() {
        return length;
    }

    /** The line's number, from 1. */
    public long number() {
        return number;
    }

    /** The number of the line after it. */
    public long nextNumber() {
        return nextNumber;
    }

    /** What became of a last line without a terminator, once that has been reached. */
    public LastLine ending() {
        return ending;
    }

    private boolean nextFromStream() throws IOException {
        long dropped = 0;
        while (!ended) {
            int searched = Math.max(0, end - start - framing.overlap());
            if (dropped > 0 || searched > limit) {
                pass(start + searched);
                dropped += searched;
                searched = 0;
            }
            fill();
            int after = framing.findEnd(buffer, start + searched, end);
            if (after >= 0) {
                take(after, framing.terminatorLength(buffer, start, after), dropped);
                return true;
            }
        }
        if (start == end && dropped == 0) {
            return false;
        }
        ending = framing.foundRecord() ? lastLine.get() : LastLine.COMPLETE;
        if (ending == LastLine.HELD_BACK) {
            start = end;
            return false;
        }
        take(end, 0, dropped);
        return true;
    }

    private void take(int after, int terminatorLength, long dropped) {
        length = dropped + after - terminatorLength - start;
        if (length > limit) {
            line.set(null);
        } else {
            line.set(buffer, start, after - terminatorLength);
        }
        number = nextNumber;
        nextNumber += framing.linesSpanned();
        pass(after);
        if (digest != null) {
            digest.endLine(terminatorLength);
        }
    }

    private void pass(int to) {
        if (digest != null) {
            digest.add(buffer, start, to - start);
        }
        start = to;
    }

    private void fill() throws IOException {
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, end - start);
            end -= start;
            start = 0;
        }
        if (end == buffer.length) {
            long most = (long) limit + framing.overlap() + CHUNK;
            buffer = Arrays.copyOf(buffer, (int) (2L * end >= limit ? most : 2L * end));
        }
        int count = in.read(buffer, end, Math.min(CHUNK, buffer.length - end));
        if (count < 0) {
            ended = true;
        } else {
            end += count;
        }
    }
}
