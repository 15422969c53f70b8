package dev.waybill.cli.options;

import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The mark that Windows programs put before text. It names the encoding and is not part of the text. */
public final class ByteOrderMark {
    /** The push-back room that {@link #skip} needs. */
    public static final int LONGEST = 4;

    private ByteOrderMark() {}

    /** Consumes the mark, if there is one. It reads no further than it must, so a pipe's short line is not held up. */
    public static Optional<Charset> skip(PushbackInputStream in) throws IOException {
        if (skips(in, 0xef, 0xbb, 0xbf)) {
            return Optional.of(StandardCharsets.UTF_8);
        }
        if (skips(in, 0xff, 0xfe, 0, 0)) {
            return Optional.of(Charset.forName("UTF-32LE"));
        }
        if (skips(in, 0xff, 0xfe)) {
            return Optional.of(StandardCharsets.UTF_16LE);
        }
        return skips(in, 0xfe, 0xff) ? Optional.of(StandardCharsets.UTF_16BE) : Optional.empty();
    }

    private static boolean skips(PushbackInputStream in, int... mark) throws IOException {
        for (int matched = 0; matched < mark.length; matched++) {
            int next = in.read();
            if (next != mark[matched]) {
                if (next >= 0) {
                    in.unread(next);
                }
                for (int i = matched - 1; i >= 0; i--) {
                    in.unread(mark[i]);
                }
                return false;
            }
        }
        return true;
    }
}
