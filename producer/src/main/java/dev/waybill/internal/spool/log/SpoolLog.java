package dev.waybill.internal.spool.log;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.format.FormatVersion;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.FrameBodies;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.format.SegmentName;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All queues in one sequence of segment files, so that one sync covers every topic's records and every partition's
 * progress. Changes go in groups: {@link #begin}, any appends, {@link #commit} and {@link #sync}. A group counts whole
 * or not at all, and the catalog shows its records only once it is synced.
 */
public final class SpoolLog implements Closeable {
    /** Stands for the limit that the spool had when it was last written. */
    public static final long LAST_LIMIT = 0;

    private static final Logger LOG = LoggerFactory.getLogger(SpoolLog.class);
    private static final int BUFFER_BYTES = 384 << 10;
    private static final int PADDING_BYTES = 256 << 10;

    /** A frame's header and fields, its entry in an index, and its group's two commits. */
    private static final int FRAME_BYTES = 128;

    private final Disk disk;
    private final Random random;
    private final Catalog catalog;
    private final Space space;
    private final DamageLog damage;
    private final RecentBytes recent;
    private final RecordReader reader;
    private final byte[] buffer;
    private final AtomicLong setAsideRecords = new AtomicLong();
    private volatile long diskBytes;
    private long closedBytes;

    private @Nullable SegmentWriter writer;
    private long nextNumber;
    private long previous = -1;
    private int previousLength = -1;
    private boolean startIsUnsaved;
    private boolean progressIsUnsaved;

    // The group under way.
    private final List<Placement> placed = new ArrayList<>();
    private final Map<SpoolQueue, Frame.Progress> progressOnSync = new LinkedHashMap<>();
    private @Nullable Segment copied;

    /**
     * Opens the spool in a folder that the caller owns, or starts one there.
     *
     * @param maxBytes all that it may take, or {@link #LAST_LIMIT}
     * @param recentBytes how much of what was written last is kept in memory
     */
    public SpoolLog(Disk disk, long maxBytes, int recentBytes, Random random) throws IOException {
        List<String> files = disk.list();
        if (!FormatVersion.isSpool(files)) {
            FormatVersion.write(disk);
        }
        Recovery recovery = new Recovery(disk, files);
        recovery.repair();
        this.disk = disk;
        this.random = random;
        this.catalog = recovery.catalog();
        this.space =
                new Space(disk, maxBytes == LAST_LIMIT ? recovery.maxBytesOrDefault() : maxBytes, recovery.maxBytes());
        this.damage = new DamageLog(disk, files, space::spareBytes);
        this.recent = new RecentBytes(recentBytes);
        this.reader = new RecordReader(disk, recent, damage);
        this.buffer = new byte[Math.min(BUFFER_BYTES, space.segmentBytes())];
        for (Segment segment : catalog.segments.values()) {
            nextNumber = segment.name.number() + 1;
            if (segment.length > 0) {
                previous = segment.name.number();
                previousLength = segment.sealed ? -1 : segment.length;
            }
        }
        measure();
        recovery.reportDamage(damage);
        for (SpoolQueue queue : catalog.queues()) {
            reader.findOldest(queue);
        }
        measure();
    }

    /** Takes over the reserve file, or makes one. */
    public void reserve() throws IOException {
        space.adoptReserve(disk.list());
    }

    /** The folder's name, for messages. */
    public String location() {
        return disk.location();
    }

    public Catalog catalog() {
        return catalog;
    }

    public Space space() {
        return space;
    }

    public DamageLog damage() {
        return damage;
    }

    public RecordReader reader() {
        return reader;
    }

    /** Any thread. What the folder takes. */
    public long diskBytes() {
        return diskBytes + space.reserveBytes();
    }

    /** Any thread. The records that this run has set aside. Each is counted before it leaves its old queue. */
    public long setAsideRecords() {
        return setAsideRecords.get();
    }

    /** Changes a queue's progress now, and on disk with the next group. */
    public void setProgress(SpoolQueue queue, Frame.Progress progress) {
        queue.setProgress(progress);
        catalog.unsaved.add(queue);
        progressIsUnsaved = true;
    }

    public void setClusterId(String id) {
        catalog.setClusterId(id);
        startIsUnsaved = true;
    }

    /** Whether a group is worth writing even without records. */
    public boolean hasUnsaved() {
        return startIsUnsaved || !catalog.unsaved.isEmpty();
    }

    /** What a frame with records of this size adds to the log, from above. */
    public static long costOf(String topic, long recordBytes) {
        return recordBytes + topic.length() + FRAME_BYTES;
    }

    /** Starts a group. If this or what follows up to {@link #commit} throws, call {@link #abort}. */
    public void begin() throws IOException {
        space.prepareFor(0);
        if (writer == null) {
            Segment segment = new Segment(new SegmentName(nextNumber, random.nextInt()));
            writer =
                    new SegmentWriter(disk, segment, recent, buffer, Math.min(PADDING_BYTES, space.segmentBytes() / 8));
            catalog.segments.put(nextNumber++, segment);
            startIsUnsaved = true;
        }
        if (startIsUnsaved) {
            writer.append(start());
        }
    }

    public void append(Frame.Records records) throws IOException {
        SegmentWriter head = Objects.requireNonNull(writer);
        int position = head.position();
        space.prepareFor(FrameBodies.sizeOf(records));
        head.append(records);
        placed.add(Placement.of(records, position, head.position()));
        setOpenBytes(head.position());
    }

    /** Takes records out of a queue if, and only if, this group counts. */
    public void removeBefore(SpoolQueue queue, long index) {
        progressOnSync.put(queue, queue.progress().withDone(index));
    }

    /** Appends all that a segment still holds, so that it can be deleted once this group counts. */
    void copy(Segment segment) throws IOException {
        for (Extent extent : List.copyOf(segment.extents)) {
            SpoolQueue queue = catalog.queue(extent.queue);
            Frame.Records records = readToCopy(segment, queue, extent.first);
            while (records != null && records.first() < extent.end) {
                append(records);
                records = records.end() < extent.end ? readToCopy(segment, queue, records.end()) : null;
            }
        }
        catalog.unsaved.addAll(segment.progressOf);
        copied = segment;
    }

    private Frame.@Nullable Records readToCopy(Segment segment, SpoolQueue queue, long from)
            throws UnreadableSegmentException {
        try {
            return reader.read(queue, from);
        } catch (IOException failure) {
            throw new UnreadableSegmentException(segment, failure);
        }
    }

    /** What the newest segment can take before it is full. */
    public long segmentRoom() {
        return (long) space.segmentBytes() - (writer == null ? 0 : writer.position());
    }

    public void commit() throws IOException {
        SegmentWriter head = Objects.requireNonNull(writer);
        catalog.unsaved.addAll(progressOnSync.keySet());
        for (SpoolQueue queue : catalog.unsaved) {
            head.append(progressOnSync.getOrDefault(queue, queue.progress()));
        }
        head.commit();
    }

    /** Gives up a group that was not committed, and says whether it is certain that nothing of it will ever count. */
    @CanIgnoreReturnValue
    public boolean abort() {
        endGroup();
        try {
            if (writer != null) {
                writer.cutBack();
                setOpenBytes(writer.position());
            }
            return true;
        } catch (IOException failure) {
            abandonSegment();
            return false;
        }
    }

    /** Makes the group durable. If it throws, the group may or may not count after a restart. */
    public void sync() throws IOException {
        SegmentWriter head = Objects.requireNonNull(writer);
        try {
            head.sync();
        } catch (IOException failure) {
            endGroup();
            abandonSegment();
            throw failure;
        }
        if (copied != null) {
            List.copyOf(copied.extents)
                    .forEach(extent -> catalog.queue(extent.queue).unlink(extent));
        }
        for (Placement frame : placed) {
            catalog.queue(frame.queue()).add(head.segment, frame);
            if (copied == null && frame.queue().partition() == QueueId.SET_ASIDE) {
                setAsideRecords.addAndGet(frame.count());
            }
        }
        // Records show in their new place before they leave the old one, so no other thread sees them in neither.
        placed.forEach(frame -> catalog.queue(frame.queue()).publish());
        progressOnSync.forEach(SpoolQueue::setProgress);
        catalog.unsaved.forEach(queue -> queue.setProgressSegment(head.segment));
        catalog.unsaved.clear();
        startIsUnsaved = false;
        progressIsUnsaved = false;
        endGroup();
    }

    /** Does what follows a sync, and that nobody need wait for. */
    public void finishGroup() {
        SegmentWriter head = Objects.requireNonNull(writer);
        try {
            head.confirm();
        } catch (IOException noRoom) {
            abort();
        }
        setOpenBytes(writer == null ? 0 : head.position());
        diskBytes = closedBytes + (writer == null ? 0 : head.segment.fileBytes);
        if (segmentRoom() <= 0) {
            roll();
        }
    }

    private void endGroup() {
        placed.clear();
        progressOnSync.clear();
        copied = null;
    }

    /** Lets the log use the reserve, after a write that draining needs has failed. */
    public void releaseReserve() {
        measure();
        try {
            space.releaseReserve();
        } catch (IOException failure) {
            LOG.debug("Could not delete the reserve of the spool in {}", disk.location(), failure);
        }
    }

    /** Ends the newest segment, so that the next group starts another. */
    void roll() {
        closeSegment(!progressIsUnsaved);
        startIsUnsaved = true;
    }

    private void closeSegment(boolean seal) {
        SegmentWriter head = writer;
        if (head == null) {
            return;
        }
        try {
            try {
                if (seal && head.syncedLength() > 0 && head.summaryBytes() <= space.spareBytes()) {
                    head.seal(start());
                }
            } finally {
                head.close();
            }
        } catch (IOException failure) {
            LOG.debug("Could not end {} of the spool in {}", head.segment.name, disk.location(), failure);
        }
        leave(head);
    }

    private void abandonSegment() {
        SegmentWriter head = Objects.requireNonNull(writer);
        head.abandon();
        startIsUnsaved = true;
        leave(head);
    }

    private void leave(SegmentWriter head) {
        writer = null;
        if (head.syncedLength() > 0) {
            previous = head.segment.name.number();
            previousLength = head.syncedLength();
        } else {
            try {
                delete(head.segment);
            } catch (IOException failure) {
                LOG.debug("Could not delete {} of the spool in {}", head.segment.name, disk.location(), failure);
            }
        }
        measure();
    }

    private Frame.Start start() {
        return new Frame.Start(previous, previousLength, space.ceilingBytes(), catalog.clusterId());
    }

    @Nullable
    Segment openSegment() {
        return writer == null ? null : writer.segment;
    }

    /** Whether some records have left their queue only in memory, so that their files must stay for now. */
    boolean isProgressUnsaved() {
        return progressIsUnsaved;
    }

    void delete(Segment segment) throws IOException {
        reader.forget(segment);
        disk.delete(segment.name.toString());
        // Progress that is dropped with a later file must not be outlived by this one's records.
        disk.syncFolder();
        catalog.segments.remove(segment.name.number());
        measure();
    }

    private void setOpenBytes(long bytes) {
        space.setOpen(bytes, catalog.queueCount());
    }

    private void measure() {
        Segment open = openSegment();
        long largest = 0;
        closedBytes = damage.keptBytes();
        for (Segment segment : catalog.segments.values()) {
            closedBytes += segment == open ? 0 : segment.fileBytes;
            largest = Math.max(largest, segment.liveBytes);
        }
        space.setClosed(closedBytes, largest);
        setOpenBytes(open == null ? 0 : open.length);
        diskBytes = closedBytes + (open == null ? 0 : open.fileBytes);
    }

    /** Closes the files and gives up the folder. An empty spool gives up its reserve too. */
    @Override
    public void close() throws IOException {
        try (disk;
                reader) {
            closeSegment(!progressIsUnsaved);
            if (catalog.queues().stream().allMatch(queue -> queue.backlog().records() == 0)) {
                space.releaseReserve();
            }
        }
    }
}
