package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import java.io.IOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shares out {@code waybill.spool.max.bytes}. Draining writes too: progress, and records that move to another queue or
 * file. So new records stop short of the limit, and a reserve file holds that much of a disk that others can fill.
 */
public final class Space {
    static final String RESERVE = "reserve";

    private static final Logger LOG = LoggerFactory.getLogger(Space.class);
    private static final long USUAL_SEGMENT_BYTES = 8 << 20;
    private static final long LARGEST_SEGMENT_BYTES = 256 << 20;
    private static final int FEWEST_SEGMENTS = 32;
    private static final int MOST_SEGMENTS = 1024;

    private final Disk disk;
    private final long maxBytes;
    private final int segmentBytes;
    private final long reserveBytes;
    private volatile boolean reserved;

    /** What segments may take now, which a full disk lowers. */
    private long capacity;

    private long closedBytes;
    private long largestSegment;
    private long openBytes;

    Space(Disk disk, long maxBytes) {
        this.disk = disk;
        this.maxBytes = maxBytes;
        this.segmentBytes = segmentBytes(maxBytes);
        this.reserveBytes = 2L * segmentBytes;
        this.capacity = maxBytes - reserveBytes;
        this.largestSegment = segmentBytes;
    }

    /** The size at which a new segment is started. */
    private static int segmentBytes(long maxBytes) {
        long usual = Math.min(Math.max(USUAL_SEGMENT_BYTES, maxBytes / MOST_SEGMENTS), LARGEST_SEGMENT_BYTES);
        return (int) Math.min(usual, maxBytes / FEWEST_SEGMENTS);
    }

    public int segmentBytes() {
        return segmentBytes;
    }

    /** Whether new records of this size fit, with room left to move any segment's records. */
    public boolean fitsNew(long bytes) {
        return reserved && fitsMoved(bytes + segmentBytes + Math.max(largestSegment, bytes));
    }

    /** Whether records that the spool has already fit a second time, with room left for progress. */
    public boolean fitsMoved(long bytes) {
        return bytes <= freeBytes() - segmentBytes / 2;
    }

    long freeBytes() {
        return capacity - closedBytes - openBytes;
    }

    /** Any thread. Whether the disk, rather than the limit, is what is short of room. */
    public boolean isDiskFull() {
        return !reserved;
    }

    long reserveBytes() {
        return reserved ? reserveBytes : 0;
    }

    /** Takes the sizes of the files that no longer grow. */
    void setClosed(long totalBytes, long largestBytes) {
        closedBytes = totalBytes;
        largestSegment = Math.max(segmentBytes, largestBytes);
    }

    void setOpen(long bytes) {
        openBytes = bytes;
    }

    /** Takes over the reserve file of an earlier run, if that is whole. */
    void adoptReserve(List<String> files) throws IOException {
        if (files.contains(RESERVE)) {
            try (DiskFile file = disk.open(RESERVE)) {
                reserved = file.size() == reserveBytes;
            }
        }
        if (!reserved) {
            releaseReserve();
            restoreReserve();
        }
    }

    /** Gives the reserve to the log. No new record is taken until it is back. */
    void releaseReserve() throws IOException {
        reserved = false;
        disk.delete(RESERVE);
        capacity = Math.min(maxBytes - reserveBytes, closedBytes + openBytes + disk.freeBytes());
    }

    /** Makes the reserve file again, if it is missing and the disk has room. */
    public void restoreReserve() {
        try {
            if (!reserved && disk.freeBytes() >= reserveBytes + segmentBytes) {
                try (DiskFile file = disk.create(RESERVE)) {
                    SegmentWriter.writeZeros(file, 0, reserveBytes);
                    reserved = true;
                    capacity = maxBytes - reserveBytes;
                } catch (IOException filledMeanwhile) {
                    releaseReserve();
                }
            } else if (!reserved) {
                releaseReserve();
            }
        } catch (IOException failure) {
            LOG.debug("Could not make the reserve of the spool in {}", disk.location(), failure);
        }
    }
}
