package dev.waybill.cli.produce.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.EnvelopeFormat;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.shell.UsageException;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * The {@code --rejects} file: an envelope for each failed line, handed to the system as soon as it is known. It holds
 * only whole lines, and an earlier file is left as it is until {@link #start}.
 */
public final class Rejects implements Closeable {
    private static final String LINE_START = "{\"" + EnvelopeFormat.REJECTS_MARK + "\":";

    private final Path path;
    private final FileOutputStream file;
    private final boolean regular;
    private final boolean created;
    private final boolean append;
    private final Input input;
    private boolean started;
    private boolean unsynced;

    /** The form in which a line was saved, which decides what can be done with it. */
    public enum Saved {
        /** As an envelope that can be sent. */
        RECORD,
        /** As an envelope that can be sent once a limit is raised. */
        OVERSIZED,
        /** As the bytes of a line of which no record could be made. */
        RAW,
        /** As its line number alone. */
        NUMBER_ONLY
    }

    private Rejects(Path path, boolean append, Input input) throws IOException {
        this.path = path;
        this.created = !Files.exists(path, LinkOption.NOFOLLOW_LINKS);
        this.file = new FileOutputStream(path.toFile(), true);
        this.regular = Files.isRegularFile(path);
        this.append = append;
        this.input = input;
    }

    /** Opens the file now, so that one that cannot be written is found before anything is sent. */
    public static Rejects open(Path path, boolean append, Input input) {
        try {
            return new Rejects(path, append, input);
        } catch (IOException e) {
            throw new UsageException("cannot write the rejects file", e);
        }
    }

    /** Empties an earlier file, or gets ready to append to it. */
    void start() throws IOException {
        if (!started) {
            started = true;
            if (regular && append) {
                endLastLine();
            } else if (regular) {
                file.getChannel().truncate(0);
            }
        }
    }

    /** A run that was killed may have left half an envelope. Its line was not committed, so it will be saved again. */
    private void endLastLine() throws IOException {
        try (RandomAccessFile earlier = new RandomAccessFile(path.toFile(), "rw")) {
            long lineStart = startOfLastLine(earlier);
            if (lineStart == earlier.length()) {
                return;
            }
            earlier.seek(lineStart);
            byte[] first = new byte[(int) Math.min(LINE_START.length(), earlier.length() - lineStart)];
            earlier.readFully(first);
            earlier.seek(lineStart);
            if (LINE_START.startsWith(new String(first, ISO_8859_1))
                    && !Envelopes.isWhole(Channels.newInputStream(earlier.getChannel()))) {
                earlier.setLength(lineStart);
            } else {
                file.write('\n');
            }
        }
    }

    private static long startOfLastLine(RandomAccessFile earlier) throws IOException {
        byte[] chunk = new byte[8192];
        for (long end = earlier.length(); end > 0; end -= chunk.length) {
            long start = Math.max(0, end - chunk.length);
            earlier.seek(start);
            earlier.readFully(chunk, 0, (int) (end - start));
            int at = new String(chunk, 0, (int) (end - start), ISO_8859_1).lastIndexOf('\n');
            if (at >= 0) {
                return start + at + 1;
            }
        }
        return 0;
    }

    Path path() {
        return path;
    }

    Saved add(Entry entry, Cause cause) throws IOException {
        start();
        unsynced = true;
        long wholeLines = regular ? file.getChannel().size() : 0;
        try {
            write(entry, cause);
        } catch (IOException e) {
            if (regular) {
                file.getChannel().truncate(wholeLines);
            }
            throw e;
        }
        if (entry.parsed) {
            return cause.tooLarge() ? Saved.OVERSIZED : Saved.RECORD;
        }
        return entry.raw.isNull() ? Saved.NUMBER_ONLY : Saved.RAW;
    }

    private void write(Entry entry, Cause cause) throws IOException {
        try (JsonGenerator json = Envelopes.generator(file)) {
            json.writeStartObject();
            json.writeNumberField(EnvelopeFormat.REJECTS_MARK, EnvelopeFormat.REJECTS_VERSION);
            if (input.sources().size() > 1) {
                json.writeStringField("file", input.sourceName(entry.id));
            }
            json.writeNumberField("line", Input.line(entry.id));
            json.writeStringField("outcome", cause.outcome().name());
            json.writeStringField("error", cause.words());
            if (entry.parsed) {
                Envelopes.writeRecord(entry, json);
            } else if (!entry.raw.isNull()) {
                Envelopes.writeBase64("raw", entry.raw, json);
            }
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    void sync() throws IOException {
        if (unsynced && regular) {
            file.getFD().sync();
        }
        unsynced = false;
    }

    @Override
    public void close() throws IOException {
        file.close();
        if (created && !started) {
            Files.deleteIfExists(path);
        }
    }
}
