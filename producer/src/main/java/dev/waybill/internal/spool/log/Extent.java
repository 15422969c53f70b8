package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.FrameHeader;
import dev.waybill.internal.spool.format.FrameIndex;
import dev.waybill.internal.spool.format.QueueId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Records of one queue, with consecutive indexes, in one segment. Memory holds one of these where the disk holds any
 * number of frames, which is why it does not follow the backlog.
 */
final class Extent {
    /** What a frame can cost beyond its own bytes: its group's two commits and its index entry. */
    static final int FRAME_OVERHEAD = 2 * FrameHeader.MARKER_BYTES + FrameIndex.ENTRY_BYTES;

    final QueueId queue;
    final Segment segment;
    long first;
    long end;

    /** What the records take on disk. Once some have left, the rest are taken to be of the average size. */
    long bytes;

    /** When the first record was accepted. */
    long acceptedMs;

    /** Null while it is only on disk, at {@link #indexPosition}. */
    @Nullable
    FrameIndex index;

    int indexPosition;

    /** Makes an empty extent, to {@link #add} frames to. */
    Extent(QueueId queue, Segment segment, long first, long acceptedMs) {
        this.queue = queue;
        this.segment = segment;
        this.first = first;
        this.end = first;
        this.acceptedMs = acceptedMs;
        this.index = new FrameIndex();
    }

    Extent(Frame.Extent summary, Segment segment) {
        this(summary.queue(), segment, summary.first(), summary.acceptedMs());
        end = first + summary.count();
        bytes = summary.bytes();
        index = null;
        indexPosition = summary.indexPosition();
    }

    Frame.Extent summary() {
        int size = (int) Math.min(bytes, Integer.MAX_VALUE);
        return new Frame.Extent(queue, first, (int) (end - first), size, acceptedMs, indexPosition);
    }

    void add(Placement frame) {
        Objects.requireNonNull(index).add(frame.first(), frame.position(), frame.acceptedMs());
        end += frame.count();
        bytes += frame.bytes() + FRAME_OVERHEAD;
    }

    /** The part of it from one index up to another. */
    Extent part(long from, long to) {
        int entry = index == null ? -1 : index.find(from);
        Extent part =
                new Extent(queue, segment, from, index == null || entry < 0 ? acceptedMs : index.acceptedMs(entry));
        part.end = to;
        part.bytes = (long) Math.ceil((double) bytes * (double) (to - from) / (double) (end - first));
        part.index = index;
        part.indexPosition = indexPosition;
        return part;
    }
}
