package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.LogPosition;
import dev.waybill.internal.spool.format.QueueId;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One queue: where its records lie, and how far it has got. Only {@link #id} and {@link #backlog} are thread-safe. */
public final class SpoolQueue {
    /**
     * What a queue holds.
     *
     * @param first the lowest index, or Long.MAX_VALUE if it is empty
     * @param end one more than the highest index, or 0 if it is empty
     * @param oldestMs when the first record was accepted, or Long.MAX_VALUE if it is empty
     */
    public record Backlog(long records, long bytes, long first, long end, long oldestMs) {
        static final Backlog EMPTY = new Backlog(0, 0, Long.MAX_VALUE, 0, Long.MAX_VALUE);
    }

    private final QueueId id;

    /** By their ends. */
    private final NavigableMap<Long, Extent> extents = new TreeMap<>();

    private final NavigableMap<Long, Long> nextByGeneration = new TreeMap<>();
    private Frame.Progress progress;
    private @Nullable Segment progressSegment;
    private long records;
    private long bytes;
    private volatile Backlog backlog = Backlog.EMPTY;

    SpoolQueue(QueueId id) {
        this.id = id;
        this.progress = new Frame.Progress(id, 0, 0, LogPosition.START, List.of());
    }

    public QueueId id() {
        return id;
    }

    public Backlog backlog() {
        return backlog;
    }

    public Frame.Progress progress() {
        return progress;
    }

    /** Gives out indexes for records of a generation. None is given twice, even if its write fails. */
    public long takeIndexes(long generation, int count) {
        long first = nextByGeneration.getOrDefault(generation, Generations.firstIndex(generation));
        nextByGeneration.put(generation, first + count);
        return first;
    }

    /** The lowest index from this one on that holds a record, or Long.MAX_VALUE. */
    public long firstFrom(long index) {
        Extent extent = extentFrom(index);
        return extent == null ? Long.MAX_VALUE : Math.max(index, extent.first);
    }

    /** About how much the records from this index on take, or some number of at least {@code enough}. */
    public long bytesFrom(long index, long enough) {
        long found = 0;
        for (Iterator<Extent> rest = extents.tailMap(index, false).values().iterator();
                found < enough && rest.hasNext(); ) {
            Extent extent = rest.next();
            found += extent.part(Math.max(index, extent.first), extent.end).bytes;
        }
        return found;
    }

    /** How many records have a lower index. */
    public long countBefore(long index) {
        return extents.values().stream()
                .mapToLong(extent -> Math.max(0, Math.min(index, extent.end) - extent.first))
                .sum();
    }

    @Nullable
    Extent extentFrom(long index) {
        Map.Entry<Long, Extent> entry = extents.higherEntry(index);
        return entry == null ? null : entry.getValue();
    }

    void setProgress(Frame.Progress next) {
        progress = next;
        remove(0, next.done());
    }

    /** Notes which file holds the latest progress; null if none need. */
    void setProgressSegment(@Nullable Segment segment) {
        // Twice a frame with a few numbered batches, since a summary repeats it.
        int weight = 2 * (128 + id.topic().length());
        if (progressSegment != null) {
            progressSegment.progressOf.remove(this);
            progressSegment.liveBytes -= weight;
        }
        progressSegment = segment;
        if (segment != null) {
            segment.progressOf.add(this);
            segment.liveBytes += weight;
        }
    }

    /** Notes that the indexes of this one's generation are taken up to it. */
    void noteTaken(long end) {
        if (end > 0) {
            nextByGeneration.merge(Generations.of(end - 1), end, Math::max);
        }
    }

    /** One more than the highest index that was ever seen here. */
    long highestEnd() {
        return nextByGeneration.isEmpty() ? 0 : nextByGeneration.lastEntry().getValue();
    }

    /** Takes in a frame that has been synced. {@link #publish} must follow. */
    void add(Segment segment, Placement frame) {
        Extent extent = extents.get(frame.first());
        if (extent != null && extent.segment == segment) {
            unlink(extent);
        } else {
            extent = new Extent(id, segment, frame.first(), frame.acceptedMs());
        }
        extent.add(frame);
        link(extent);
        cut(0, progress.done());
    }

    /** Takes in an extent that overlaps none here. */
    void add(Extent extent) {
        link(extent);
        publish();
    }

    /** Forgets the records from one index up to another. */
    void remove(long from, long to) {
        cut(from, to);
        publish();
    }

    private void cut(long from, long to) {
        for (Extent extent = extentFrom(from); extent != null && extent.first < to; extent = extentFrom(from)) {
            unlink(extent);
            if (extent.first < from) {
                link(extent.part(extent.first, from));
            }
            if (extent.end > to) {
                link(extent.part(to, extent.end));
            }
        }
    }

    private void link(Extent extent) {
        extents.put(extent.end, extent);
        extent.segment.extents.add(extent);
        count(extent, 1);
    }

    /** Forgets where some records lie, and does not show that to other threads yet. */
    void unlink(Extent extent) {
        extents.remove(extent.end);
        extent.segment.extents.remove(extent);
        count(extent, -1);
    }

    private void count(Extent extent, int sign) {
        records += sign * (extent.end - extent.first);
        bytes += sign * extent.bytes;
        extent.segment.liveBytes += sign * (extent.bytes + 64 + id.topic().length());
    }

    /** Shows other threads what the queue holds now. */
    void publish() {
        Extent first = extentFrom(0);
        backlog = first == null
                ? Backlog.EMPTY
                : new Backlog(records, bytes, first.first, extents.lastKey(), first.acceptedMs);
    }
}
