package dev.waybill.cli.produce.format;

import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.PeekableInput;
import dev.waybill.cli.shell.UsageException;

/** Stops input that is plainly not lines of text before any of it is sent as such. */
public final class FormatCheck {
    private static final int UTF_16_SAMPLE = 16;

    private FormatCheck() {}

    /** The same stream, unless it is UTF-16 that nothing has announced. */
    public static Encoding.Decoded refuseUtf16(Encoding.Decoded text, ReadContext context) {
        return check(text, context, false);
    }

    /** The same, and unless it starts with a JSON value that is spread over several lines. */
    static Encoding.Decoded refuseUtf16AndIndentedJson(Encoding.Decoded text, ReadContext context) {
        return check(text, context, true);
    }

    private static Encoding.Decoded check(Encoding.Decoded text, ReadContext context, boolean linesOfJson) {
        if (context.typed() || context.encoding().isBytes()) {
            return text;
        }
        PeekableInput in = new PeekableInput(text.bytes());
        in.peekMore();
        if (isUtf16(in, 0) || isUtf16(in, 1)) {
            throw new UsageException("the input looks like UTF-16; read it with --encoding "
                    + (isUtf16(in, 0) ? "UTF-16LE" : "UTF-16BE") + ", or send it as it is with --encoding bytes");
        }
        if (linesOfJson && startsWithIndentedJson(in)) {
            throw new UsageException("the input is JSON that spans several lines; read it with --format json,"
                    + " or send each line as it is with --encoding bytes");
        }
        return new Encoding.Decoded(in, text.converted());
    }

    /** Whether printable ASCII, at even or at odd places, takes turns with zero bytes. It reads on only while that holds. */
    private static boolean isUtf16(PeekableInput in, int parity) {
        String start = in.peeked();
        for (int i = 0; i < UTF_16_SAMPLE; i++) {
            if (i == start.length()) {
                // An empty line on a pipe must not wait for the next.
                if (i == 0 || start.equals("\n") || !in.peekMore()) {
                    return false;
                }
                start = in.peeked();
            }
            char c = start.charAt(i);
            if (i % 2 == parity ? c < '\t' || c > '~' : c != 0) {
                return false;
            }
        }
        return true;
    }

    /**
     * Judges by the first two lines that hold anything, so that a fault further down does not let the fragments through.
     * It waits for a pipe's second line only if the first is the sound beginning of an array or object.
     */
    private static boolean startsWithIndentedJson(PeekableInput in) {
        while (true) {
            String start = in.peeked().stripLeading();
            int firstEnd = start.indexOf('\n');
            if (!start.isEmpty() && start.charAt(0) != '[' && start.charAt(0) != '{') {
                return false;
            }
            if (firstEnd >= 0) {
                if (!isUnclosed(start, firstEnd) || !JsonLine.startsSoundly(start.substring(0, firstEnd + 1))) {
                    return false;
                }
                int secondStart = start.length()
                        - start.substring(firstEnd).stripLeading().length();
                int secondEnd = start.indexOf('\n', secondStart);
                if (secondEnd >= 0) {
                    return JsonLine.startsSoundly(start.substring(0, secondEnd + 1));
                }
            }
            if (!in.peekMore()) {
                return firstEnd >= 0 && !start.substring(firstEnd).isBlank() && JsonLine.startsSoundly(start);
            }
        }
    }

    /** By counting brackets, so that lines of JSON, the usual case, load no parser. */
    private static boolean isUnclosed(String text, int end) {
        int depth = 0;
        boolean inString = false;
        boolean escaped = false;
        for (int i = 0; i < end; i++) {
            char c = text.charAt(i);
            if (inString) {
                inString = escaped || c != '"';
                escaped = !escaped && c == '\\';
            } else if (c == '"') {
                inString = true;
            } else if (c == '[' || c == '{') {
                depth++;
            } else if ((c == ']' || c == '}') && --depth == 0) {
                return false;
            }
        }
        return true;
    }
}
