package dev.waybill.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.shell.UsageException;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** Reads a separator as kcat's flags spell one: {@code \n}, {@code \r}, {@code \t}, {@code \0} and {@code \xNN}. */
final class Escapes {
    private Escapes() {}

    static byte[] toBytes(String flag, String spelled) {
        if (spelled.isEmpty()) {
            throw new UsageException(flag + " is empty");
        }
        byte[] text = spelled.getBytes(UTF_8);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int at = 0; at < text.length; at++) {
            int letter = text[at] == '\\' && at + 1 < text.length ? "nrt0\\x".indexOf(text[at + 1]) : -1;
            if (letter < 0) {
                bytes.write(text[at]);
            } else if (text[at + 1] != 'x') {
                bytes.write("\n\r\t\0\\".charAt(letter));
                at++;
            } else {
                bytes.write(hexByte(flag, text, at + 2));
                at += 3;
            }
        }
        return bytes.toByteArray();
    }

    private static int hexByte(String flag, byte[] text, int at) {
        if (at + 1 >= text.length || !HexFormat.isHexDigit(text[at]) || !HexFormat.isHexDigit(text[at + 1])) {
            throw new UsageException(flag + ": \\x takes two hexadecimal digits");
        }
        return HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1]);
    }
}
