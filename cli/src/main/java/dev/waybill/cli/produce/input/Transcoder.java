package dev.waybill.cli.produce.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Converts a stream to UTF-8. A Reader would either give up at an undecodable byte or hide it; this leaves {@link
 * Encoding#UNDECODABLE} in its place, so that one line is bad and the rest go on.
 */
final class Transcoder extends BulkInput {
    private static final int CHUNK = 32 * 1024;

    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer undecoded = ByteBuffer.allocate(CHUNK).flip();
    private final CharBuffer text = CharBuffer.allocate(CHUNK);
    private ByteBuffer converted = ByteBuffer.allocate(0);
    private boolean ended;

    Transcoder(InputStream in, Charset charset) {
        this.in = in;
        this.decoder = charset.newDecoder();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (!converted.hasRemaining()) {
            if (ended && !undecoded.hasRemaining()) {
                return -1;
            }
            convertSome();
        }
        int count = Math.min(length, converted.remaining());
        converted.get(into, offset, count);
        return count;
    }

    private void convertSome() throws IOException {
        CoderResult result = decoder.decode(undecoded, text.clear(), ended);
        if (text.position() > 0) {
            converted = UTF_8.encode(text.flip());
        } else if (result.isError()) {
            undecoded.position(undecoded.position() + result.length());
            converted = ByteBuffer.wrap(new byte[] {Encoding.UNDECODABLE});
        } else {
            undecoded.compact();
            int count = in.read(undecoded.array(), undecoded.position(), undecoded.remaining());
            ended = count < 0;
            undecoded.position(undecoded.position() + Math.max(0, count)).flip();
        }
    }

    @Override
    public int available() throws IOException {
        return converted.hasRemaining() ? converted.remaining() : in.available();
    }
}
