package dev.waybill.cli.produce.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Gzip that accounts for every byte. Java's own ends without complaint at whatever is not a further member, such as
 * one cut off in its header, or lines that were appended uncompressed.
 */
final class WholeGzipInput extends GZIPInputStream {
    private static final int BUFFER = 64 * 1024;
    private static final int TRAILER = 8;

    private final Packed packed;
    private long packedAtLastFill;

    WholeGzipInput(InputStream raw) throws IOException {
        this(new Packed(raw));
    }

    private WholeGzipInput(Packed packed) throws IOException {
        super(packed, BUFFER);
        this.packed = packed;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        packedAtLastFill = packed.position;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        if (count < 0) {
            long endOfLastMember = packedAtLastFill - inf.getRemaining() + TRAILER;
            if (packed.read() >= 0 || packed.position > endOfLastMember) {
                throw new ZipException("what follows byte " + endOfLastMember + " is truncated, or is not gzip");
            }
        }
        return count;
    }

    private static final class Packed extends BulkInput {
        private final InputStream in;
        private long position;

        Packed(InputStream in) {
            this.in = in;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            position += Math.max(0, count);
            return count;
        }

        /** At 0, Java would not look for another member, though a pipe may yet bring one. */
        @Override
        public int available() {
            return 1;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
