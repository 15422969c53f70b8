package dev.waybill.cli.produce.input;

/** Says where a line ends. {@link Lines} shows it each byte once and in order, apart from the {@link #overlap}. */
public interface Framing {
    /** The index after the first terminator between {@code from} and {@code to}, or -1. */
    int findEnd(byte[] bytes, int from, int to);

    /** How many bytes at the end of the line just found are its terminator. */
    int terminatorLength(byte[] bytes, int start, int end);

    /** How many bytes must be shown again after a miss, since a terminator may have been cut in two. */
    default int overlap() {
        return 0;
    }

    /** By how much the line number grows after the line just found. */
    default long linesSpanned() {
        return 1;
    }

    /** False if what was just found only stands between records, as the commas of a JSON array do. */
    default boolean foundRecord() {
        return true;
    }

    /** Whether a CR that no LF follows is data, which may surprise the owner of a file from an old Mac. */
    default boolean keepsLoneCr() {
        return false;
    }

    /** LF or CRLF. A lone CR is data. */
    static Framing newline() {
        return new Framing() {
            @Override
            public int findEnd(byte[] bytes, int from, int to) {
                int at = Slice.find(bytes, from, to, (byte) '\n');
                return at < 0 ? -1 : at + 1;
            }

            @Override
            public int terminatorLength(byte[] bytes, int start, int end) {
                return end - start > 1 && bytes[end - 2] == '\r' ? 2 : 1;
            }

            @Override
            public int overlap() {
                return 1;
            }

            @Override
            public boolean keepsLoneCr() {
                return true;
            }
        };
    }

    /** Exactly these bytes. */
    static Framing delimiter(byte[] delimiter) {
        return new Framing() {
            @Override
            public int findEnd(byte[] bytes, int from, int to) {
                int at = Slice.find(bytes, from, to, delimiter);
                return at < 0 ? -1 : at + delimiter.length;
            }

            @Override
            public int terminatorLength(byte[] bytes, int start, int end) {
                return delimiter.length;
            }

            @Override
            public int overlap() {
                return delimiter.length - 1;
            }
        };
    }

    /** Nothing: the whole input is one line. */
    static Framing none() {
        return new Framing() {
            @Override
            public int findEnd(byte[] bytes, int from, int to) {
                return -1;
            }

            @Override
            public int terminatorLength(byte[] bytes, int start, int end) {
                return 0;
            }
        };
    }
}
