package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.format.SegmentName;
import java.util.LinkedHashSet;
import java.util.Set;

/** One file of the log, and what in it is still needed. */
final class Segment {
    final SegmentName name;
    final Set<Extent> extents = new LinkedHashSet<>();

    /** The queues whose latest progress is in this file. */
    final Set<SpoolQueue> progressOf = new LinkedHashSet<>();

    /** How much of the file can be read. */
    int length;

    long fileBytes;

    /** Whether it ends with a summary, which is never synced. */
    boolean sealed;

    /** Whether a sync of it failed. Only the next segment then says where its trusted part ends. */
    boolean failed;

    /** What it would take to write the needed part again, estimated from above. */
    long liveBytes;

    /** Where the file starts among the {@link RecentBytes}, or -1 if an earlier run wrote it. */
    long recentFrom = -1;

    /** Since when {@link #liveBytes} has been {@link #liveBytesSeen}. */
    long unchangedSinceNs;

    long liveBytesSeen = -1;

    /** After a copy that could not read it, when the next may try. */
    long rereadNs;

    long rereadWaitNs;

    Segment(SegmentName name) {
        this.name = name;
    }

    long garbageBytes() {
        return Math.max(0, length - liveBytes);
    }
}
