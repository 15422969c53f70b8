package dev.waybill.cli.perf;

import static dev.waybill.cli.perf.Usage.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.options.ByteOrderMark;
import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The values in a {@code --payload-file}, which is held in memory. */
final class PayloadFile {
    private static final int LARGEST_MIB = 256;

    private PayloadFile() {}

    /** The parts between delimiters, empty ones left out. Bytes are kept, unless a byte-order mark names an encoding. */
    static List<byte[]> read(Path file, String delimiter) {
        // ISO-8859-1 gives each byte one character, so a pattern can split bytes of any encoding.
        List<byte[]> payloads = pattern(new String(delimiter.getBytes(UTF_8), ISO_8859_1))
                .splitAsStream(new String(bytesOf(file), ISO_8859_1))
                .filter(part -> !part.isEmpty())
                .map(part -> part.getBytes(ISO_8859_1))
                .toList();
        require(!payloads.isEmpty(), file + " holds no payload");
        return payloads;
    }

    private static Pattern pattern(String delimiter) {
        try {
            return Pattern.compile(delimiter);
        } catch (PatternSyntaxException e) {
            throw new UsageException("--payload-delimiter is not a regular expression: " + e.getDescription());
        }
    }

    private static byte[] bytesOf(Path file) {
        String tooLarge = "--payload-file is held in memory, and may be " + LARGEST_MIB + " MiB at most";
        try (var in = new PushbackInputStream(Files.newInputStream(file), ByteOrderMark.LONGEST)) {
            require(Files.size(file) <= LARGEST_MIB << 20, tooLarge);
            Optional<Charset> marked = ByteOrderMark.skip(in);
            byte[] bytes = in.readNBytes(LARGEST_MIB << 20);
            require(in.read() < 0, tooLarge);
            return marked.isPresent() ? new String(bytes, marked.get()).getBytes(UTF_8) : bytes;
        } catch (IOException e) {
            throw new UsageException("cannot read " + file, e);
        }
    }
}
