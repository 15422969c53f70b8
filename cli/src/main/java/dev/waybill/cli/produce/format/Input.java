package dev.waybill.cli.produce.format;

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

    /** Sets what {@link #next} does while a pipe is silent. */
    public void whenIdle(Runnable work) {
        whenIdle = work;
    }

    /**
     * Fills in the next entry, or returns false at the end of the last source.
     *
     * @throws Stop.Reached when a stop was requested and every whole line read before it has been taken
     */
    public boolean next(Entry entry) throws IOException {
        while (!reader().next(entry)) {
            if (current == sources.size() - 1) {
                return false;
            }
            close();
            current++;
        }
        entry.id = id(current, entry.id);
        if (entry.parsed) {
            overrides.applyTo(entry);
            if (entry.size() > context.maxRecordSize()) {
                entry.problem = context.tooLarge(entry.size());
            }
        }
        return true;
    }

    private Format.Reader reader() throws IOException {
        if (reader == null) {
            stream = sources.get(current).open(format.decompresses(), stop, whenIdle);
            reader = format.open(stream, context);
        }
        return reader;
    }

    /** The id that the next line would get. */
    public long nextId() {
        return id(current, reader == null ? 1 : reader.nextLine());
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
