package dev.waybill.cli.produce.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.waybill.cli.shell.Text;
import dev.waybill.cli.shell.UsageException;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One file, or standard input. */
public final class Source {

    private final String name;
    private final @Nullable InputStream given;
    private final OptionalLong size;
    private final AtomicLong bytesRead = new AtomicLong();

    private Source(String name, @Nullable InputStream given, OptionalLong size) {
        this.name = name;
        this.given = given;
        this.size = size;
    }

    /** Standard input, or the prompt that stands in for it. */
    public static Source standardInput(InputStream in) {
        return new Source("standard input", in, OptionalLong.empty());
    }

    /** Checks now that the file can be read, so that a mistyped third name does not follow two loaded files. */
    public static Source file(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            if (file.isDirectory()) {
                throw new UsageException("cannot read " + path + ": it is a folder; name the files in it");
            }
            path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
            return new Source(
                    path.toString(), null, file.isRegularFile() ? OptionalLong.of(file.size()) : OptionalLong.empty());
        } catch (IOException e) {
            // A second setting after one -X lands here. A folder such as day=5 is no setting.
            boolean setting = path.toString().matches("(?s)\\w+(\\.\\w+)+=.*");
            if (setting) {
                throw new UsageException(
                        Text.withoutValue(path.toString()) + " is no file; each setting needs its own -X");
            }
            throw new UsageException("cannot read " + path, e);
        }
    }

    /** The name to show. */
    public String name() {
        return name;
    }

    /** The size on disk; empty for a pipe. */
    public OptionalLong size() {
        return size;
    }

    /** How much of {@link #size} has been read. Any thread may ask. */
    public long bytesRead() {
        return bytesRead.get();
    }

    /**
     * Opens the source. Once a stop is requested, reading it throws {@link Stop.Reached}.
     *
     * @param decompress whether a name that ends in .gz or .zst is taken at its word
     * @param whenIdle run on the reading thread, several times a second, while a pipe is silent
     */
    public InputStream open(boolean decompress, Stop stop, Runnable whenIdle) throws IOException {
        InputStream raw = size.isPresent() ? new Raw() : new PipeInput(new Raw(), stop, whenIdle);
        try {
            InputStream plain = decompress ? decompressed(raw) : raw;
            return size.isPresent() ? new FileInput(plain, stop) : plain;
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }

    private InputStream decompressed(InputStream raw) throws IOException {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        if (lowerCase.endsWith(".gz")) {
            return new WholeGzipInput(raw);
        }
        if (!lowerCase.endsWith(".zst")) {
            return raw;
        }
        if (size.equals(OptionalLong.of(0))) {
            // Even empty input compresses to a few bytes, but the decoder takes none for a clean end.
            throw new EOFException("the file is truncated to nothing");
        }
        return new ZstdInputStreamNoFinalizer(raw);
    }

    /** Opens at its first read: opening a named pipe waits for a writer, and only a read's wait can be stopped. */
    private final class Raw extends BulkInput {
        private volatile @Nullable InputStream opened = given;

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            InputStream in = opened;
            if (in == null) {
                in = new FileInputStream(name);
                opened = in;
            }
            int count = in.read(into, offset, length);
            bytesRead.addAndGet(Math.max(0, count));
            return count;
        }

        @Override
        public int available() throws IOException {
            InputStream in = opened;
            return in == null ? 0 : in.available();
        }

        @Override
        public void close() throws IOException {
            InputStream in = opened;
            if (in != null && given == null) {
                in.close();
            }
        }
    }

    /** A file loses nothing by being read, so it is read first: a stop at its very end leaves nothing unread. */
    private static final class FileInput extends BulkInput {
        private final InputStream in;
        private final Stop stop;

        FileInput(InputStream in, Stop stop) {
            this.in = in;
            this.stop = stop;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            if (count > 0 && stop.isRequested()) {
                throw new Stop.Reached();
            }
            return count;
        }

        /** A file never makes its reader wait. */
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
