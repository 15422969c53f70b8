package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Framing;

/**
 * Finds the elements of top-level arrays, and other top-level values, by counting brackets. What stands between two
 * values is a line of its own. Finding values before parsing them lets a bad or oversized one be passed over.
 */
final class JsonFraming implements Framing {
    private boolean inValue;
    private boolean foundValue;
    private boolean inArray;
    private boolean bracketed;
    private boolean inString;
    private boolean escaped;
    private boolean misplaced;
    private long depth;
    private long commas;
    private long element;
    private long breaks;
    private byte previous;

    @Override
    public int findEnd(byte[] bytes, int from, int to) {
        foundValue = inValue;
        return inValue ? endOfValue(bytes, from, to) : startOfValue(bytes, from, to);
    }

    private int startOfValue(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            byte b = bytes[at];
            if (b == ',') {
                commas++;
            } else if (b == (inArray ? ']' : '[')) {
                inArray = !inArray;
                commas = 0;
                element = 0;
            } else if (!isSpace(b)) {
                misplaced = inArray && commas != (element == 0 ? 0 : 1);
                element += inArray ? 1 : 0;
                commas = 0;
                depth = 0;
                bracketed = b == '{' || b == '[';
                inValue = true;
                return at;
            }
            count(b);
        }
        return -1;
    }

    /** A value without brackets runs to its line's end or its array's next comma, so that {@code "a": 1} is one fault. */
    private int endOfValue(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            byte b = bytes[at];
            boolean lineBreak = b == '\n' || b == '\r';
            if (inString && !lineBreak) {
                inString = escaped || b != '"';
                escaped = !escaped && b == '\\';
                continue;
            }
            // No string holds a line break, so a missing quote spoils only its line.
            inString = b == '"';
            escaped = false;
            if (!bracketed && depth <= 0 && (lineBreak || (inArray && (b == ',' || b == ']')))) {
                inValue = false;
                return at;
            }
            count(b);
            if (b == '{' || b == '[') {
                depth++;
            } else if ((b == '}' || b == ']') && --depth == 0 && bracketed) {
                inValue = false;
                return at + 1;
            }
        }
        return -1;
    }

    private void count(byte b) {
        breaks += b == '\r' || (b == '\n' && previous != '\r') ? 1 : 0;
        previous = b;
    }

    static boolean isSpace(byte b) {
        return b == ' ' || b == '\n' || b == '\r' || b == '\t';
    }

    @Override
    public int terminatorLength(byte[] bytes, int start, int end) {
        return 0;
    }

    @Override
    public long linesSpanned() {
        long spanned = breaks;
        breaks = 0;
        return spanned;
    }

    @Override
    public boolean foundRecord() {
        return foundValue;
    }

    /** The number of the latest value in its array, from 1; 0 if it is in none. */
    long element() {
        return element;
    }

    /** Whether the latest value did not have exactly the one comma before it that it needs. */
    boolean isMisplaced() {
        return misplaced;
    }

    boolean isInArray() {
        return inArray;
    }
}
