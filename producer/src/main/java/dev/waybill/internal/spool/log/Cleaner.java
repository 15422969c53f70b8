package dev.waybill.internal.spool.log;

import dev.waybill.internal.support.Nanos;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Returns space. A segment is deleted when nothing in it is needed. One that a few stuck records keep alive has them
 * copied to the newest segment first.
 */
public final class Cleaner {
    /** A segment whose records are still leaving will soon be empty without any copying. */
    private static final long IDLE_NS = 1000 * Nanos.PER_MS;

    /** A read error may pass, and a full spool needs its space soon. */
    private static final long FIRST_REREAD_NS = 100 * Nanos.PER_MS;

    /** Each read of a bad sector can hold up the spool's thread for seconds. */
    private static final long LONGEST_REREAD_NS = 60_000 * Nanos.PER_MS;

    private final SpoolLog log;
    private final Catalog catalog;
    private @Nullable Segment chosen;
    private long nextNs = Nanos.NEVER;

    public Cleaner(SpoolLog log) {
        this.log = log;
        this.catalog = log.catalog();
    }

    /**
     * Deletes what it can, and chooses what to {@link #copy}. Call it between groups.
     *
     * @param pressed whether something waits for room
     */
    public void clean(long nowNs, boolean pressed) throws IOException {
        chosen = null;
        nextNs = Nanos.NEVER;
        if (log.isProgressUnsaved()) {
            return;
        }
        Segment open = log.openSegment();
        if (pressed && open != null && open.garbageBytes() >= log.space().segmentBytes() / 4) {
            log.roll();
        }
        for (Segment segment : closedSegments()) {
            if (segment.extents.isEmpty()) {
                deleteOnceProgressHasMoved(segment);
            } else if (isWorthCopying(segment, nowNs, pressed)
                    && (chosen == null || segment.garbageBytes() > chosen.garbageBytes())) {
                chosen = segment;
            }
        }
    }

    /** When a segment may become worth copying though nothing else happens, or {@link Nanos#NEVER}. */
    public long nextNs() {
        return nextNs;
    }

    public boolean hasChosen() {
        return chosen != null;
    }

    /** Begins a group that holds the chosen segment's records. */
    public void copy(long nowNs) throws IOException {
        Segment segment = Objects.requireNonNull(chosen);
        chosen = null;
        // If this fails, the segment waits its turn again.
        segment.liveBytesSeen = -1;
        if (segment.liveBytes > log.segmentRoom() && log.openSegment() != null) {
            log.roll();
        }
        log.begin();
        try {
            log.copy(segment);
        } catch (UnreadableSegmentException unread) {
            segment.rereadWaitNs = Math.min(LONGEST_REREAD_NS, Math.max(FIRST_REREAD_NS, 2 * segment.rereadWaitNs));
            segment.rereadNs = nowNs + segment.rereadWaitNs;
            throw unread;
        }
    }

    /** Returns all the space that can be had, with its own groups, for a spool that is about to be closed. */
    public void cleanNow(boolean copying) throws IOException {
        for (long nowNs = 0; nowNs < 3 * IDLE_NS; nowNs += hasChosen() ? 0 : IDLE_NS) {
            if (copying && hasChosen()) {
                copy(nowNs);
                save();
            } else if (log.hasUnsaved()) {
                log.begin();
                save();
            }
            Segment open = log.openSegment();
            clean(nowNs, copying || (open != null && open.extents.isEmpty()));
            chosen = copying ? chosen : null;
        }
    }

    private void save() throws IOException {
        log.commit();
        log.sync();
        log.finishGroup();
    }

    /**
     * All but the open one; the newest that holds anything, which carries the cluster's id and the numbering; and any
     * that says where a failed one ends.
     */
    private List<Segment> closedSegments() {
        List<Segment> closed = new ArrayList<>(catalog.segments.values());
        for (int i = closed.size() - 1; i >= 0; i--) {
            if (closed.get(i).length > 0) {
                closed.remove(i);
                break;
            }
        }
        closed.remove(log.openSegment());
        boolean followsFailure = false;
        for (Segment segment : catalog.segments.values()) {
            if (followsFailure && segment.length > 0) {
                closed.remove(segment);
            }
            followsFailure = segment.failed || (followsFailure && segment.length == 0);
        }
        return closed;
    }

    /** An empty queue's progress is needed only while an older file may hold records that it has passed. */
    private void deleteOnceProgressHasMoved(Segment segment) throws IOException {
        boolean oldest = catalog.segments.firstKey() == segment.name.number();
        List<SpoolQueue> needed = segment.progressOf.stream()
                .filter(queue -> !oldest || queue.backlog().records() > 0)
                .toList();
        catalog.unsaved.addAll(needed);
        if (needed.isEmpty()) {
            log.delete(segment);
            List.copyOf(segment.progressOf).forEach(queue -> queue.setProgressSegment(null));
        }
    }

    private boolean isWorthCopying(Segment segment, long nowNs, boolean pressed) {
        if (segment.liveBytes != segment.liveBytesSeen) {
            segment.liveBytesSeen = segment.liveBytes;
            segment.unchangedSinceNs = nowNs;
        }
        if (nowNs < segment.rereadNs) {
            nextNs = Math.min(nextNs, segment.rereadNs);
            return false;
        } else if (segment.failed) {
            return log.space().fitsCopied(segment.liveBytes);
        }
        double garbage = (double) segment.garbageBytes() / segment.length;
        if (garbage < (pressed ? 1 / 8.0 : 1 / 2.0) || !log.space().fitsCopied(segment.liveBytes)) {
            return false;
        }
        long idleNs = segment.unchangedSinceNs + IDLE_NS;
        nextNs = Math.min(nextNs, Math.max(idleNs, nowNs + 1));
        return nowNs >= idleNs || (pressed && (garbage >= 3 / 4.0 || log.space().isLow()));
    }
}
