package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.FrameIndex;
import dev.waybill.internal.spool.format.FrameReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a queue's records by their index. What proves damaged is reported, taken out of the queue and passed over. */
public final class RecordReader implements AutoCloseable {
    private static final int OPEN_SEGMENTS = 4;
    private static final int READ_AHEAD = 1 << 10;

    private final Disk disk;
    private final RecentBytes recent;
    private final DamageLog damage;
    private final Map<Segment, OpenSegment> open = new LinkedHashMap<>(OPEN_SEGMENTS, 1, true);

    RecordReader(Disk disk, RecentBytes recent, DamageLog damage) {
        this.disk = disk;
        this.recent = recent;
        this.damage = damage;
    }

    /** Some records in a row, from the first that the queue has at or after this index. Valid until the next call. */
    public Frame.@Nullable Records read(SpoolQueue queue, long from) throws IOException {
        for (Extent extent = queue.extentFrom(from); extent != null; extent = queue.extentFrom(from)) {
            try {
                Frame.Records records = read(queue, extent, Math.max(from, extent.first));
                if (records != null) {
                    return records;
                }
            } catch (NoSuchFileException | EOFException gone) {
                lose(queue, extent, Math.max(from, extent.first), extent.end, 0, extent.segment.length);
            }
        }
        return null;
    }

    /** Corrects the time of a queue's oldest record, of which a summary knows only what held when it was written. */
    void findOldest(SpoolQueue queue) throws IOException {
        Extent extent = queue.extentFrom(0);
        if (extent != null && extent.first == queue.progress().done()) {
            extent.index = indexOf(extent);
            extent.acceptedMs = extent.part(extent.first, extent.end).acceptedMs;
            queue.publish();
        }
    }

    private Frame.@Nullable Records read(SpoolQueue queue, Extent extent, long index) throws IOException {
        FrameIndex frames = indexOf(extent);
        int entry = frames.find(index);
        int position = entry < 0 ? extent.segment.length : frames.position(entry);
        int end = position;
        if (position < extent.segment.length) {
            FrameReader.Span span = open(extent.segment).frames.read(position, extent.segment.length);
            if (span.frame() instanceof Frame.Records records
                    && records.queue().equals(extent.queue)
                    && records.first() <= index
                    && index < records.end()
                    && records.end() <= extent.end) {
                return records.from(index);
            }
            end = span.end();
        }
        long next = entry + 1 < frames.size() ? Math.min(frames.first(entry + 1), extent.end) : extent.end;
        lose(queue, extent, index, next, position, end);
        return null;
    }

    private void lose(SpoolQueue queue, Extent extent, long from, long to, int position, int end) {
        damage.report(extent.segment, position, end, to - from);
        queue.remove(from, to);
    }

    private FrameIndex indexOf(Extent extent) throws IOException {
        if (extent.index == null) {
            Segment segment = extent.segment;
            Frame found = extent.indexPosition < segment.length
                    ? open(segment)
                            .frames
                            .read(extent.indexPosition, segment.length)
                            .frame()
                    : null;
            extent.index = found instanceof Frame.Index index ? index.frames() : rebuildIndex(extent);
        }
        return extent.index;
    }

    /** An index only repeats what the frames say, so its loss costs one reading of the file and no record. */
    private FrameIndex rebuildIndex(Extent extent) throws IOException {
        FrameIndex rebuilt = new FrameIndex();
        FrameReader frames = open(extent.segment).frames;
        long next = extent.first;
        for (int position = 0; position < extent.segment.length && next < extent.end; ) {
            FrameReader.Span span = frames.read(position, extent.segment.length);
            if (span.frame() instanceof Frame.Records records
                    && records.queue().equals(extent.queue)
                    && records.end() > next
                    && records.end() <= extent.end
                    && (rebuilt.size() == 0 || records.first() >= next)) {
                rebuilt.add(records.first(), position, records.acceptedMs());
                next = records.end();
            } else if (span.frame() == null && (rebuilt.size() == 0 || rebuilt.first(rebuilt.size() - 1) < next)) {
                // If records turn out to be missing here, these are the bytes to report.
                rebuilt.add(next, position, extent.acceptedMs);
            }
            position = span.end();
        }
        return rebuilt;
    }

    private OpenSegment open(Segment segment) {
        if (open.size() == OPEN_SEGMENTS && !open.containsKey(segment)) {
            forget(open.keySet().iterator().next());
        }
        return open.computeIfAbsent(segment, OpenSegment::new);
    }

    /** Lets go of a file, whose space returns only once nobody has it open. */
    void forget(Segment segment) {
        OpenSegment closing = open.remove(segment);
        if (closing != null && closing.file != null) {
            closing.file.close();
        }
    }

    @Override
    public void close() {
        List.copyOf(open.keySet()).forEach(this::forget);
    }

    private final class OpenSegment implements FrameReader.Source {
        final Segment segment;
        final FrameReader frames;

        @Nullable
        DiskFile file;

        OpenSegment(Segment segment) {
            this.segment = segment;
            this.frames = new FrameReader(this, segment.name, READ_AHEAD);
        }

        @Override
        public void read(int position, byte[] to, int length) throws IOException {
            if (segment.recentFrom < 0 || !recent.get(segment.recentFrom + position, to, length)) {
                if (file == null) {
                    file = disk.open(segment.name.toString());
                }
                file.read(position, to, 0, length);
            }
        }
    }
}
