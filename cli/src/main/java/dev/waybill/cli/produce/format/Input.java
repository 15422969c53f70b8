package dev.waybill.cli.produce.format;

import static java.util.Objects.requireNonNull;

import dev.waybill.cli.produce.input.FollowedLog;
import dev.waybill.cli.produce.input.LastLine;
import dev.waybill.cli.produce.input.Source;
import dev.waybill.cli.produce.input.Stop;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All the sources as one sequence of entries, each with an id that says which line of which source it was. */
public final class Input implements Closeable {
    private static final int LINE_BITS = 40;

    private final List<Source> sources;
    private final Format format;
    private final ReadContext context;
    private final Overrides overrides;
    private final Stop stop;

    private Runnable whenIdle = () -> {};
    private Runnable beforeNextFile = () -> {};
    private @Nullable EntryEncoder encoder;
    private boolean registrationDue;
    private long droppedId;
    private boolean heldBack;
    private int current;
    private @Nullable InputStream stream;
    private Format.@Nullable Reader reader;

    /** Opens nothing yet. There must be at least one source. */
    public Input(List<Source> sources, Format format, ReadContext context, Overrides overrides, Stop stop) {
        this.sources = List.copyOf(sources);
        this.format = format;
        this.context = context;
        this.overrides = overrides;
        this.stop = stop;
    }

    /** Has every record encoded from now on. */
    public void encodeWith(EntryEncoder schemas) {
        encoder = schemas;
    }

    /**
     * Says that the entries from now on are sent, not skipped. The schemas are registered once the first has been read,
     * since that can still show a usage error, such as a {@code --key-field} that names no column.
     */
    public void startSending() {
        registrationDue = true;
    }

    /** Whether records are encoded by a schema. */
    public boolean isEncoded() {
        return encoder != null;
    }

    /** Sets what {@link #next} does while a pipe is silent. */
    public void whenIdle(Runnable work) {
        whenIdle = work;
    }

    /** Sets what {@link #next} does when one file of a followed log has ended, before the digest starts again. */
    public void beforeNextFile(Runnable work) {
        beforeNextFile = work;
    }

    /** Whether the input is a log that is followed, and so has no end. */
    public boolean follows() {
        return sources.get(0).log() != null;
    }

    /** Starts a followed log at the file whose text, as UTF-8, matches. Returns false if there is none. */
    public boolean startAt(FollowedLog.Matching text) throws IOException {
        return requireNonNull(sources.get(0).log()).startAt(decoding(text));
    }

    /** Whether the text of the file that now has a followed log's name matches. */
    public boolean liveFileMatches(FollowedLog.Matching text) throws IOException {
        return requireNonNull(sources.get(0).log()).liveFileMatches(decoding(text));
    }

    private FollowedLog.Matching decoding(FollowedLog.Matching text) {
        return raw -> text.test(context.encoding().decode(raw).bytes());
    }

    /**
     * Fills in the next entry, or returns false at the end of the last source.
     *
     * @throws Stop.Reached when a stop was requested and every whole line read before it has been taken
     */
    public boolean next(Entry entry) throws IOException {
        while (!reader().next(entry)) {
            if (!moveToNextFile()) {
                registerIfDue(nextId());
                return false;
            }
        }
        entry.id = id(current, entry.id);
        registerIfDue(entry.id);
        if (entry.parsed) {
            overrides.applyTo(entry);
            if (encoder != null) {
                encode(encoder, entry);
            }
        }
        if (entry.parsed && entry.size() > context.maxRecordSize()) {
            entry.problem = context.tooLarge(entry.size());
        }
        return true;
    }

    private void registerIfDue(long firstId) {
        if (registrationDue && encoder != null) {
            registrationDue = false;
            try {
                encoder.register();
            } catch (IOException e) {
                // The entry counts as unread. As a bad line, a resumable load would pass over it for good.
                droppedId = firstId;
                throw new IllegalStateException(e.getMessage());
            }
        }
    }

    /** A record that does not fit is kept as its line: an envelope of it could be sent again without its schema. */
    private void encode(EntryEncoder encoder, Entry entry) {
        if (entry.raw.isNull()) {
            entry.raw.set(entry.value.array(), entry.value.start(), entry.value.end());
        }
        try {
            encoder.encode(entry);
        } catch (BadLine e) {
            String element = entry.element > 0 ? " (element " + entry.element + ")" : "";
            entry.unparseable(entry.raw, e.problem() + element + format.adviceOnMisfit(entry.raw));
        }
    }

    private boolean moveToNextFile() throws IOException {
        if (follows()) {
            beforeNextFile.run();
            closeFile();
            if (context.digest() != null) {
                context.digest().reset();
            }
            return true;
        }
        if (current == sources.size() - 1) {
            return false;
        }
        if (heldBack) {
            stop.halt("that line is not finished");
            throw new Stop.Reached();
        }
        closeFile();
        current++;
        return true;
    }

    /** Only a resumable load can come back for the rest of a line. */
    private LastLine lastLine() {
        if (follows()) {
            return LastLine.CUT_OFF;
        }
        String place = place(nextId());
        heldBack = context.digest() != null
                && sources.get(current)
                        .isBeingWritten(
                                stop,
                                () -> context.notices()
                                        .accept(place + " has no line end; waiting up to "
                                                + Source.SETTLING_TIME.toSeconds()
                                                + " s to see whether the file is still being written"));
        if (heldBack) {
            context.notices()
                    .accept(place + " is held back, since it has no line end and the file may still be"
                            + " changing; the same command sends it once it is finished");
        }
        return heldBack ? LastLine.HELD_BACK : LastLine.COMPLETE;
    }

    private Format.Reader reader() throws IOException {
        if (reader == null) {
            stream = sources.get(current).open(format.unpacking(context.encoding()), stop, whenIdle);
            reader = format.open(stream, context.withLastLine(this::lastLine));
        }
        return reader;
    }

    /** The id that the next line would get. */
    public long nextId() {
        return droppedId != 0 ? droppedId : id(current, reader == null ? 1 : reader.nextLine());
    }

    /** The id of a line in the source at this index. */
    public static long id(int source, long line) {
        return (long) source << LINE_BITS | line;
    }

    /** The line number in an id. */
    public static long line(long id) {
        return id & ((1L << LINE_BITS) - 1);
    }

    /** The index of the source in an id. */
    public static int sourceIndex(long id) {
        return (int) (id >>> LINE_BITS);
    }

    /** The name of the source in an id. Any thread may ask. */
    public String sourceName(long id) {
        return sources.get(Math.min(sourceIndex(id), sources.size() - 1)).name();
    }

    /** "line 7", or "line 7 of a.tsv" when there are several sources. Any thread may ask. */
    public String place(long id) {
        return "line " + line(id) + (sources.size() > 1 ? " of " + sourceName(id) : "");
    }

    /** The sources, in order. */
    public List<Source> sources() {
        return sources;
    }

    /** Closes the source that is being read. */
    @Override
    public void close() throws IOException {
        closeFile();
        FollowedLog log = sources.get(0).log();
        if (log != null) {
            log.close();
        }
    }

    private void closeFile() throws IOException {
        Format.Reader openReader = reader;
        InputStream openStream = stream;
        reader = null;
        stream = null;
        if (openReader != null) {
            openReader.close();
        }
        if (openStream != null) {
            openStream.close();
        }
    }
}
