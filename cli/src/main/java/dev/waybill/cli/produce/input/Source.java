package dev.waybill.cli.produce.input;

import dev.waybill.cli.shell.Text;
import dev.waybill.cli.shell.UsageException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One file, or standard input. */
public final class Source {

    /** How long a file must have stayed as it is before a last line without a line end counts as finished. */
    public static final Duration SETTLING_TIME = Duration.ofSeconds(5);

    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final String name;
    private final @Nullable InputStream given;
    private final OptionalLong size;
    private final AtomicLong bytesRead = new AtomicLong();

    private final @Nullable FollowedLog log;
    private boolean compressed;

    /** What is done about input that is not plain text. */
    public enum Unpacking {
        /** Nothing. */
        NONE,
        /** A file named .gz or .zst is decompressed. */
        BY_NAME,
        /** Compressed input is decompressed, whatever its name, and other binary files are refused. */
        BY_CONTENTS
    }

    private Source(String name, @Nullable InputStream given, OptionalLong size, @Nullable FollowedLog log) {
        this.log = log;
        this.name = name;
        this.given = given;
        this.size = size;
    }

    /** Standard input, or the prompt that stands in for it. */
    public static Source standardInput(InputStream in) {
        return new Source("standard input", in, OptionalLong.empty(), null);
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
                    path.toString(),
                    null,
                    file.isRegularFile() ? OptionalLong.of(file.size()) : OptionalLong.empty(),
                    null);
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

    /** A file that is read as it grows, and then the files that take its place. */
    public static Source followed(Path path) {
        if (file(path).size.isEmpty() || FileType.ofName(path.toString()) != null) {
            throw new UsageException("--follow needs a regular file that is not compressed, which " + path + " is not");
        }
        return new Source(path.toString(), null, OptionalLong.empty(), new FollowedLog(path));
    }

    /** The series of files, if this source is followed. */
    public @Nullable FollowedLog log() {
        return log;
    }

    /** The name to show. */
    public String name() {
        return name;
    }

    /** The size on disk; empty for a pipe or a followed file. */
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
     * @param whenIdle run on the reading thread, several times a second, while a pipe is silent
     */
    public InputStream open(Unpacking unpacking, Stop stop, Runnable whenIdle) throws IOException {
        InputStream raw;
        if (log != null) {
            raw = log.open(stop, whenIdle);
        } else {
            raw = size.isPresent() ? new Raw() : new PipeInput(new Raw(), stop, whenIdle);
        }
        try {
            InputStream plain = switch (unpacking) {
                case NONE -> raw;
                case BY_NAME -> unpackedByName(raw);
                case BY_CONTENTS -> unpackedByContents(raw);
            };
            return size.isPresent() ? new FileInput(plain, stop) : plain;
        } catch (IOException | UsageException e) {
            raw.close();
            throw e;
        }
    }

    private InputStream unpackedByName(InputStream raw) throws IOException {
        FileType type = FileType.ofName(name);
        return type == FileType.GZIP || type == FileType.ZSTD ? decompressed(type, raw) : raw;
    }

    private InputStream unpackedByContents(InputStream raw) throws IOException {
        PeekableInput in = new PeekableInput(raw);
        FileType found = FileType.ofContents(in);
        FileType type = found == null ? FileType.ofName(name) : found;
        if (type != null && type.isReadable() && log == null) {
            in = new PeekableInput(decompressed(type, in));
            type = FileType.ofContents(in);
        }
        if (type != null) {
            in.close();
            throw type.refusal(name);
        }
        return in;
    }

    private InputStream decompressed(FileType type, InputStream packed) throws IOException {
        compressed = true;
        return Decompression.open(type, packed, size.isPresent() ? Path.of(name) : null);
    }

    /**
     * Whether a file that has been read to its end is still being written. If it was changed within the {@link
     * #SETTLING_TIME}, this watches it for the rest of that time, and first runs {@code beforeWaiting}.
     */
    public boolean isBeingWritten(Stop stop, Runnable beforeWaiting) {
        if (size.isEmpty() || compressed) {
            return false;
        }
        File file = new File(name);
        long ageMs = Math.max(0, System.currentTimeMillis() - file.lastModified());
        long deadlineNs = System.nanoTime()
                + SETTLING_TIME
                        .minusMillis(Math.min(ageMs, SETTLING_TIME.toMillis()))
                        .toNanos();
        for (boolean first = true; file.length() == bytesRead(); first = false) {
            if (System.nanoTime() - deadlineNs >= 0) {
                return false;
            }
            if (first) {
                beforeWaiting.run();
            }
            if (stop.await(POLL_NS)) {
                break;
            }
        }
        return true;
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
