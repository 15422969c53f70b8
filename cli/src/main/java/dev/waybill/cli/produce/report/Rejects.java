package dev.waybill.cli.produce.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.format.EnvelopeFormat;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.shell.UsageException;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** The {@code --rejects} file: an envelope for each failed line, handed to the system as soon as it is known. */
public final class Rejects implements Closeable {
    private final Path path;
    private final FileOutputStream file;
    private final Input input;
    private boolean unsynced;

    private Rejects(Path path, FileOutputStream file, Input input) {
        this.path = path;
        this.file = file;
        this.input = input;
    }

    /** Opens the file now, so that one that cannot be written is found before anything is sent. */
    public static Rejects open(Path path, boolean append, Input input) {
        try {
            boolean cutShort = append && endsMidLine(path);
            FileOutputStream file = new FileOutputStream(path.toFile(), append);
            if (cutShort) {
                file.write('\n');
            }
            return new Rejects(path, file, input);
        } catch (IOException e) {
            throw new UsageException("cannot write the rejects file", e);
        }
    }

    /** As it does if the last run was killed while writing. */
    private static boolean endsMidLine(Path path) throws IOException {
        if (!Files.isRegularFile(path) || Files.size(path) == 0) {
            return false;
        }
        try (RandomAccessFile earlier = new RandomAccessFile(path.toFile(), "r")) {
            earlier.seek(earlier.length() - 1);
            return earlier.read() != '\n';
        }
    }

    Path path() {
        return path;
    }

    void add(Entry entry, Cause cause) throws IOException {
        unsynced = true;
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
        if (unsynced && Files.isRegularFile(path)) {
            file.getFD().sync();
        }
        unsynced = false;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
