package dev.waybill.cli.produce.input;

import dev.waybill.cli.shell.UsageException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code --follow}: a log as a series of files. Each is read as a stream that waits at its end, and ends only when
 * rotation or truncation has put another file in its place.
 */
public final class FollowedLog implements Closeable {
    private static final long POLL_NS = TimeUnit.MILLISECONDS.toNanos(100);

    /** How long a file that has a successor must be silent, since its writer may not have moved on yet. */
    private static final long SILENCE_NS = TimeUnit.SECONDS.toNanos(1);

    private final LogFolder folder;
    private @Nullable LogFile next;

    /** Judges a file by its contents, from the first byte. */
    public interface Matching {
        /** Whether this is the file that is looked for. */
        boolean test(InputStream contents) throws IOException;
    }

    FollowedLog(Path path) {
        folder = new LogFolder(path);
    }

    /** Makes the first file that matches the one to read first: the live one, or else the newest beside it. */
    public boolean startAt(Matching matching) throws IOException {
        while (true) {
            List<LogFolder.Listed> files = allFiles();
            for (int i = files.size() - 1; i >= 0; i--) {
                if (matches(files.get(i), matching)) {
                    next = LogFile.open(files.get(i));
                    break;
                }
            }
            // A rotation in the middle of the search may have hidden the file.
            if (next != null || identities(files).equals(identities(allFiles()))) {
                return next != null;
            }
        }
    }

    /** Whether the file that has the log's own name matches. */
    public boolean liveFileMatches(Matching matching) throws IOException {
        LogFolder.Listed live = folder.live();
        return live != null && matches(live, matching);
    }

    private List<LogFolder.Listed> allFiles() throws IOException {
        List<LogFolder.Listed> files = folder.siblings();
        LogFolder.Listed live = folder.live();
        if (live != null) {
            files.add(live);
        }
        return files;
    }

    private static Map<Path, Object> identities(List<LogFolder.Listed> files) {
        return files.stream().collect(Collectors.toMap(LogFolder.Listed::path, LogFolder.Listed::identity));
    }

    private static boolean matches(LogFolder.Listed listed, Matching matching) {
        try (LogFile file = LogFile.open(listed)) {
            return file != null && matching.test(file);
        } catch (IOException | UsageException e) {
            // Any file may share the log's name. One that cannot be read is not the one that was being read.
            return false;
        }
    }

    /** The next file of the series. */
    InputStream open(Stop stop, Runnable whenIdle) throws IOException {
        while (next == null) {
            LogFolder.Listed live = folder.live();
            next = live == null ? null : LogFile.open(live);
            if (next == null && stop.await(POLL_NS)) {
                throw new Stop.Reached();
            }
        }
        InputStream stream = new Tail(next, stop, whenIdle);
        next = null;
        return stream;
    }

    /** The file that follows a renamed one: the next that was rotated after it, or the live one once that is in use. */
    private @Nullable LogFile successorOf(LogFile file, LogFolder.@Nullable Listed live) throws IOException {
        List<LogFolder.Listed> siblings = folder.siblings();
        for (int i = indexOf(file, siblings) + 1; i > 0 && i < siblings.size(); i++) {
            if (folder.isRotated(siblings.get(i))) {
                return LogFile.open(siblings.get(i));
            }
        }
        return live == null || live.size() == 0 ? null : LogFile.open(live);
    }

    private static int indexOf(LogFile file, List<LogFolder.Listed> siblings) {
        int index = siblings.stream().map(LogFolder.Listed::identity).toList().indexOf(file.identity());
        return index >= 0 ? index : indexOfCopy(file, siblings);
    }

    private static int indexOfCopy(LogFile file, List<LogFolder.Listed> siblings) {
        for (int i = siblings.size() - 1; i >= 0 && file.mayHaveCopyIn(siblings.get(i)); i--) {
            if (matches(siblings.get(i), contents -> ((LogFile) contents).catchesUpWith(file))) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public void close() throws IOException {
        if (next != null) {
            next.close();
        }
    }

    private final class Tail extends BulkInput {
        private final Stop stop;
        private final Runnable whenIdle;
        private LogFile file;
        private long silentSinceNs = System.nanoTime() - SILENCE_NS;

        Tail(LogFile file, Stop stop, Runnable whenIdle) {
            this.file = file;
            this.stop = stop;
            this.whenIdle = whenIdle;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            while (!stop.isRequested()) {
                int count = file.read(into, offset, length);
                if (count > 0) {
                    silentSinceNs = System.nanoTime();
                    return count;
                }
                if (file.isTruncated() ? !continueInCopy() : isSuperseded()) {
                    return -1;
                }
                whenIdle.run();
                stop.await(POLL_NS);
            }
            throw new Stop.Reached();
        }

        /** logrotate's {@code copytruncate} leaves the lines that we had yet to read in a copy. */
        private boolean continueInCopy() throws IOException {
            List<LogFolder.Listed> siblings = folder.siblings();
            int index = indexOfCopy(file, siblings);
            LogFile copy = index < 0 ? null : LogFile.open(siblings.get(index));
            if (copy == null) {
                return false;
            }
            try (LogFile original = file) {
                file = copy;
                return copy.catchesUpWith(original);
            }
        }

        private boolean isSuperseded() throws IOException {
            if (System.nanoTime() - silentSinceNs < SILENCE_NS) {
                return false;
            }
            if (next != null) {
                return true;
            }
            LogFolder.Listed live = folder.live();
            if (live == null || !live.identity().equals(file.identity())) {
                next = successorOf(file, live);
                silentSinceNs = System.nanoTime();
            }
            return false;
        }

        @Override
        public int available() throws IOException {
            return file.available();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
