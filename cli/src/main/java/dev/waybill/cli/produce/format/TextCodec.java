package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Slice;
import java.io.ByteArrayOutputStream;

/**
 * Takes a line to text for a parser, and pieces of it back to bytes, changing nothing on the way. With {@code
 * --encoding bytes}, each byte above 127 travels as a lone low surrogate, which no real text contains.
 */
public final class TextCodec {
    private static final int RAW_BYTE = 0xdc00;
    private static final int REPLACEMENT = 0xfffd;

    private final boolean passesBytes;

    /** Passes raw bytes if the encoding does. */
    public TextCodec(Encoding encoding) {
        this.passesBytes = encoding.isBytes();
    }

    static BadLine undecodable() {
        return new BadLine("not valid text; name the input's character set with --encoding, such as windows-1252,"
                + " or pass it through with --encoding bytes");
    }

    /** The line as text. */
    public String decode(Slice line) throws BadLine {
        if (passesBytes) {
            char[] text = new char[line.length()];
            for (int i = 0; i < text.length; i++) {
                byte b = line.array()[line.start() + i];
                text[i] = (char) (b >= 0 ? b : RAW_BYTE | (b & 0xff));
            }
            return new String(text);
        }
        String text = new String(line.array(), line.start(), line.length(), UTF_8);
        if (text.indexOf(REPLACEMENT) >= 0 && !line.isText()) {
            throw undecodable();
        }
        return text;
    }

    /** The bytes that a piece of decoded text stands for. */
    public byte[] encode(String text) throws BadLine {
        int lone = nextLoneSurrogate(text, 0);
        if (lone < 0) {
            return text.getBytes(UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
        int from = 0;
        for (; lone >= 0; from = lone + 1, lone = nextLoneSurrogate(text, from)) {
            if (!passesBytes || (text.charAt(lone) & 0xff80) != (RAW_BYTE | 0x80)) {
                throw new BadLine("a string holds half of a surrogate pair, which UTF-8 cannot carry");
            }
            bytes.writeBytes(text.substring(from, lone).getBytes(UTF_8));
            bytes.write(text.charAt(lone));
        }
        bytes.writeBytes(text.substring(from).getBytes(UTF_8));
        return bytes.toByteArray();
    }

    private static int nextLoneSurrogate(String text, int from) {
        for (int at = from; at < text.length(); ) {
            int codePoint = text.codePointAt(at);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                return at;
            }
            at += Character.charCount(codePoint);
        }
        return -1;
    }
}
