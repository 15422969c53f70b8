package dev.waybill.cli.produce.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A stream whose first bytes can be looked at before they are read. It waits for no more than it is asked to. */
public final class PeekableInput extends BulkInput {
    private static final int MOST = 16 * 1024;

    private final InputStream in;
    private final byte[] start = new byte[MOST];
    private int length;
    private int taken;
    private boolean ended;
    private @Nullable IOException failure;

    /** Reads nothing yet. */
    public PeekableInput(InputStream in) {
        this.in = in;
    }

    /** Reads once more, and says whether that added anything. A failure is thrown later, where it belongs in the stream. */
    public boolean peekMore() {
        if (ended || failure != null || length == MOST) {
            return false;
        }
        try {
            int count = in.read(start, length, MOST - length);
            ended = count < 0;
            length += Math.max(0, count);
            return !ended;
        } catch (IOException e) {
            failure = e;
            return false;
        }
    }

    /** What has been looked at, with one character for each byte. */
    public String peeked() {
        return new String(start, 0, length, ISO_8859_1);
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
        if (taken < length) {
            int count = Math.min(most, length - taken);
            System.arraycopy(start, taken, into, offset, count);
            taken += count;
            return count;
        }
        if (failure != null) {
            throw failure;
        }
        return ended ? -1 : in.read(into, offset, most);
    }

    @Override
    public int available() throws IOException {
        return taken < length ? length - taken : in.available();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
