package dev.waybill.cli.produce.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.produce.input.Framing;

/**
 * Ends a row at LF, CRLF or CR outside quotes. Finding rows before parsing them lets one bad row be saved as it was
 * written and passed over, where a parser of the whole stream would lose its place. It also counts the lines that
 * quotes join to a row, since such a row may be too long to hold.
 */
final class RowFraming implements Framing {
    private static final int NO_QUOTE = 0x100;

    private enum State {
        CELL_START,
        PLAIN,
        QUOTED,
        AFTER_QUOTE
    }

    private final int quote;
    private String separators = "";
    private int wideSeparator;
    private int wideMask;
    private int expectedSeparators;
    private long linesToSkip;
    private State state = State.CELL_START;
    private int recentBytes;
    private boolean rowEnded;
    private long breaks;
    private long breaksAtQuote;
    private long linesBeforeQuote;
    private long filledLinesWithin;
    private long rowsWithin;
    private long separatorsInLine;
    private boolean lineIsFilled;

    /** A quote opens a cell only at the start of a row or after one of {@code separators}, and never in a skipped line. */
    RowFraming(String separators, CsvSettings settings) {
        this.quote = settings.quote() == null ? NO_QUOTE : settings.quote();
        this.linesToSkip = settings.skippedLines();
        useSeparators(separators);
    }

    /** Takes several ASCII characters, or any one character. */
    void useSeparators(String possible) {
        separators = possible;
        wideSeparator = 0;
        wideMask = 0;
        if (possible.charAt(0) >= 0x80) {
            for (byte b : possible.getBytes(UTF_8)) {
                wideSeparator = wideSeparator << 8 | (b & 0xff);
                wideMask = wideMask << 8 | 0xff;
            }
        }
    }

    /** Says how many cells a row has, for {@link #rowsWithin}. */
    void expectCells(int count) {
        expectedSeparators = count - 1;
    }

    @Override
    public int findEnd(byte[] bytes, int from, int to) {
        if (rowEnded && from < to) {
            rowEnded = false;
            breaks = 0;
            filledLinesWithin = 0;
            rowsWithin = 0;
        }
        for (int at = from; at < to; at++) {
            byte b = bytes[at];
            recentBytes = recentBytes << 8 | (b & 0xff);
            if (b == '\r' || b == '\n') {
                endLine();
                if (state != State.QUOTED) {
                    state = State.CELL_START;
                    return at + 1;
                }
            } else {
                step(b);
            }
        }
        return -1;
    }

    private void step(byte b) {
        boolean separator = wideMask == 0 ? separators.indexOf(b) >= 0 : (recentBytes & wideMask) == wideSeparator;
        separatorsInLine += separator ? 1 : 0;
        lineIsFilled |= !separator && b != ' ';
        if (state == State.QUOTED) {
            state = b == quote ? State.AFTER_QUOTE : State.QUOTED;
        } else if (b == quote && state != State.PLAIN && linesToSkip == 0) {
            breaksAtQuote = state == State.CELL_START ? breaks : breaksAtQuote;
            state = State.QUOTED;
        } else {
            state = separator ? State.CELL_START : State.PLAIN;
        }
    }

    private void endLine() {
        // The LF of a CRLF ends an empty row of its own, which spans no line.
        if ((recentBytes & 0xffff) == ('\r' << 8 | '\n')) {
            return;
        }
        if (breaks > 0 && lineIsFilled) {
            filledLinesWithin++;
            rowsWithin += separatorsInLine >= expectedSeparators ? 1 : 0;
        }
        if (state == State.QUOTED) {
            linesBeforeQuote = breaksAtQuote;
        }
        breaks++;
        linesToSkip = Math.max(0, linesToSkip - 1);
        separatorsInLine = 0;
        lineIsFilled = false;
    }

    @Override
    public int terminatorLength(byte[] bytes, int start, int end) {
        return 1;
    }

    @Override
    public long linesSpanned() {
        int last = recentBytes & 0xff;
        if (last != '\r' && last != '\n') {
            endLine();
        }
        rowEnded = true;
        return breaks;
    }

    /** Whether the latest row ended with the input, inside a quoted cell. */
    boolean endedInQuotes() {
        return state == State.QUOTED;
    }

    /** How far into the latest row the last quote that took in a line end was opened. */
    long linesBeforeQuote() {
        return linesBeforeQuote;
    }

    /** How many of the latest row's lines, after its first, hold anything. */
    long filledLinesWithin() {
        return filledLinesWithin;
    }

    /** How many of those have enough separators to be rows. */
    long rowsWithin() {
        return rowsWithin;
    }
}
