package dev.waybill.cli.produce.format.csv;

import dev.waybill.cli.produce.input.Framing;

/**
 * Ends a row at LF, CRLF or CR outside quotes. Finding rows before parsing them lets one bad row be saved as it was
 * written and passed over, where a parser of the whole stream would lose its place.
 */
final class RowFraming implements Framing {
    private enum State {
        CELL_START,
        PLAIN,
        QUOTED,
        AFTER_QUOTE
    }

    private final String separators;
    private State state = State.CELL_START;
    private byte previous;
    private long breaks;

    /** A quote opens a cell only at the start of a row or after one of {@code separators}. */
    RowFraming(String separators) {
        this.separators = separators;
    }

    @Override
    public int findEnd(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            byte b = bytes[at];
            boolean lineBreak = b == '\r' || b == '\n';
            // The LF of a CRLF ends an empty row of its own, which spans no line.
            breaks += lineBreak && !(b == '\n' && previous == '\r') ? 1 : 0;
            previous = b;
            if (state == State.QUOTED) {
                state = b == '"' ? State.AFTER_QUOTE : State.QUOTED;
            } else if (lineBreak) {
                state = State.CELL_START;
                return at + 1;
            } else if (b == '"' && state != State.PLAIN) {
                state = State.QUOTED;
            } else {
                state = separators.indexOf(b) >= 0 ? State.CELL_START : State.PLAIN;
            }
        }
        return -1;
    }

    @Override
    public int terminatorLength(byte[] bytes, int start, int end) {
        return 1;
    }

    @Override
    public long linesSpanned() {
        long spanned = breaks + (previous == '\r' || previous == '\n' ? 0 : 1);
        breaks = 0;
        return spanned;
    }
}
