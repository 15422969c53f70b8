package dev.waybill.cli.produce.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.options.ByteOrderMark;
import dev.waybill.cli.shell.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** What {@code --encoding} says about the input: text in some character set, or bytes to leave alone. */
public final class Encoding {
    /** The byte that stands where another character set could not be decoded. UTF-8 never uses it. */
    public static final byte UNDECODABLE = (byte) 0xff;

    private final @Nullable Charset charset;

    private Encoding(@Nullable Charset charset) {
        this.charset = charset;
    }

    /** Takes "bytes" or any name that Java knows. */
    public static Encoding named(String name) {
        try {
            return new Encoding(name.equalsIgnoreCase("bytes") ? null : Charset.forName(name));
        } catch (IllegalArgumentException e) {
            throw new UsageException("--encoding " + name + " is not known; try UTF-8, UTF-16, windows-1252 or bytes");
        }
    }

    /** Whether bytes pass untouched, valid text or not. */
    public boolean isBytes() {
        return charset == null;
    }

    /** The stream as UTF-8, less any byte-order mark, which overrules the name. UTF-8 passes through unchecked. */
    public Decoded decode(InputStream raw) throws IOException {
        if (charset == null) {
            return new Decoded(raw, false);
        }
        PushbackInputStream in = new PushbackInputStream(raw, ByteOrderMark.LONGEST) {
            /** After bytes that were pushed back, the inherited read would wait for more from a silent pipe. */
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int pushedBack = buf.length - pos;
                boolean mayBlock = pushedBack > 0 && raw.available() == 0;
                return super.read(into, offset, mayBlock ? Math.min(length, pushedBack) : length);
            }
        };
        Charset actual = ByteOrderMark.skip(in).orElse(charset);
        return actual.equals(UTF_8) ? new Decoded(in, false) : new Decoded(new Transcoder(in, actual), true);
    }

    /**
     * A stream that is ready to be split.
     *
     * @param converted whether it came from another character set, so that {@link #UNDECODABLE} marks a fault
     */
    public record Decoded(InputStream bytes, boolean converted) {}
}
