package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import java.io.IOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shares out {@code waybill.spool.max.bytes}. Draining writes too: progress, and records that move to another queue or
 * file. So new records stop short of the limit, and a reserve file holds more room for that, which others cannot take
 * when they fill the disk. While the reserve is in use, no new record is accepted.
 */
public final class Space {
    static final String RESERVE = "reserve";

    private static final Logger LOG = LoggerFactory.getLogger(Space.class);
    private static final long USUAL_SEGMENT_BYTES = 8 << 20;
    private static final long LARGEST_SEGMENT_BYTES = 32 << 20;
    private static final int FEWEST_SEGMENTS = 64;
    private static final int MOST_SEGMENTS = 1024;
    private static final int RESERVE_SEGMENTS = 4;

    /** About what a queue's progress takes. */
    private static final int PROGRESS_BYTES = 192;

    private final Disk disk;
    private final long maxBytes;
    private final int segmentBytes;
    private final long reserveBytes;
    private volatile boolean reserved;

    /** The limit, or a higher one of an earlier run for as long as its backlog needs that much room to drain. */
    private long ceiling;

    /** What the folder may take now, which a full disk lowers. */
    private long capacity;

    private long closedBytes;
    private long largestSegment;
    private long openBytes;
    private int queues;

    Space(Disk disk, long maxBytes, long earlierMaxBytes) {
        long usual = Math.min(Math.max(USUAL_SEGMENT_BYTES, maxBytes / MOST_SEGMENTS), LARGEST_SEGMENT_BYTES);
        this.disk = disk;
        this.maxBytes = maxBytes;
        this.segmentBytes = (int) Math.min(usual, maxBytes / FEWEST_SEGMENTS);
        this.reserveBytes = (long) RESERVE_SEGMENTS * segmentBytes;
        this.ceiling = Math.max(maxBytes, earlierMaxBytes);
        this.capacity = ceiling;
        this.largestSegment = segmentBytes;
    }

    /** The size at which a new segment is started. */
    public int segmentBytes() {
        return segmentBytes;
    }

    /** Whether new records of this size fit, with room left to move any segment's records without the reserve. */
    public boolean fitsNew(long bytes) {
        return reserved
                && bytes + Math.max(largestSegment, bytes) + segmentBytes
                        <= spareBytes() - Math.max(0, capacity - maxBytes);
    }

    /** Whether records fit in another queue, with room left to clean up after them. */
    public boolean fitsMoved(long bytes) {
        return bytes + segmentBytes <= spareBytes() + reserveBytes();
    }

    /** Whether a segment's records fit a second time. They may use the room for progress, since the copy frees more. */
    boolean fitsCopied(long bytes) {
        return bytes + segmentBytes / 4 <= capacity - closedBytes - openBytes;
    }

    /** Whether the reserve is in use, so that space must be returned at any cost. */
    public boolean isLow() {
        return !reserved;
    }

    /** Whether the disk, rather than the limit, is what is short of room. */
    public boolean isDiskFull() {
        return capacity < maxBytes;
    }

    long ceilingBytes() {
        return ceiling;
    }

    /** What is free beyond the reserve and the next progress. */
    long spareBytes() {
        return capacity - reserveBytes() - closedBytes - openBytes - segmentBytes / 2 - (long) queues * PROGRESS_BYTES;
    }

    /** Any thread. */
    long reserveBytes() {
        return reserved ? reserveBytes : 0;
    }

    /** Takes the sizes of the files that no longer grow. */
    void setClosed(long totalBytes, long largestBytes) {
        closedBytes = totalBytes;
        largestSegment = Math.max(segmentBytes, largestBytes);
        if (totalBytes + 2 * largestBytes <= maxBytes / 2) {
            ceiling = maxBytes;
            capacity = Math.min(capacity, ceiling);
        }
    }

    void setOpen(long bytes, int queueCount) {
        openBytes = bytes;
        queues = queueCount;
    }

    /** Takes over the reserve file of an earlier run if that is whole, and otherwise tries to make one. */
    void adoptReserve(List<String> files) throws IOException {
        if (files.contains(RESERVE)) {
            try (DiskFile file = disk.open(RESERVE)) {
                reserved = file.size() == reserveBytes;
            }
        }
        if (!reserved) {
            restoreReserve();
        }
    }

    /** Gives the reserve to the log, if a write of this size could not do without. */
    void prepareFor(long bytes) throws IOException {
        if (reserved && bytes > spareBytes()) {
            releaseReserve();
        }
    }

    void releaseReserve() throws IOException {
        disk.delete(RESERVE);
        reserved = false;
        capacity = closedBytes + openBytes + Math.min(ceiling - closedBytes - openBytes, disk.freeBytes());
    }

    /** Makes the reserve file again, if it is missing and there is room to spare. */
    public void restoreReserve() {
        try {
            if (!reserved) {
                releaseReserve();
                if (spareBytes() >= reserveBytes + segmentBytes) {
                    writeReserve();
                }
            }
        } catch (IOException failure) {
            LOG.debug("Could not make the reserve of the spool in {}", disk.location(), failure);
        }
    }

    private void writeReserve() throws IOException {
        try (DiskFile file = disk.create(RESERVE)) {
            SegmentWriter.writeZeros(file, 0, reserveBytes);
            reserved = true;
            capacity = ceiling;
        } catch (IOException filledMeanwhile) {
            releaseReserve();
        }
    }
}
