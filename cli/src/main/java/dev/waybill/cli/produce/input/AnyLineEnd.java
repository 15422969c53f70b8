package dev.waybill.cli.produce.input;

/** Ends a line at LF, CRLF or CR, for formats in which a CR cannot be data and an empty line means nothing. */
public final class AnyLineEnd implements Framing {
    private boolean afterCr;
    private long spanned = 1;

    /** The LF of a CRLF ends an empty line of its own, so that no line waits to see what follows its CR. */
    @Override
    public int findEnd(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            byte b = bytes[at];
            if (b == '\n' || b == '\r') {
                spanned = b == '\n' && afterCr && at == from ? 0 : 1;
                afterCr = b == '\r';
                return at + 1;
            }
        }
        afterCr &= from == to;
        spanned = 1;
        return -1;
    }

    @Override
    public int terminatorLength(byte[] bytes, int start, int end) {
        return 1;
    }

    @Override
    public long linesSpanned() {
        return spanned;
    }
}
