package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.disk.DiskFile;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.FrameHeader;
import dev.waybill.internal.spool.format.FrameReader;
import dev.waybill.internal.spool.format.QueueId;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one segment holds, from its summary if that is sound and otherwise from all its frames. */
final class SegmentContents {
    /** Bytes that had been synced, and are not what was written. */
    record Damage(int from, int to, boolean mayBeProgress) {}

    private record Found(
            int position, FrameReader.Span span, @Nullable Placement records) {}

    private static final int SUMMARY_READ_AHEAD = 4 << 10;
    private static final int SCAN_READ_AHEAD = 256 << 10;

    final Segment segment;
    final List<Extent> extents = new ArrayList<>();
    final Map<QueueId, Frame.Progress> progress = new LinkedHashMap<>();

    /** The queues whose progress comes after any damage that could have held a later one. */
    final Set<QueueId> progressAfterDamage = new HashSet<>();

    final List<Damage> damage = new ArrayList<>();
    Frame.@Nullable Start start;
    boolean sealed;

    /** Whether the last whole group is an empty one. */
    boolean endsConfirmed;

    /** Whether what follows {@link #length} is the only proof that a bad spot before it is damage and not a tear. */
    boolean tailIsEvidence;

    /** The end of the last whole group. Whatever follows is a torn tail. */
    int length;

    /** How much is known to have been synced. The rest up to {@link #length} may be in the page cache only. */
    int syncedLength;

    private final Map<QueueId, Extent> newest = new HashMap<>();

    private SegmentContents(Segment segment) {
        this.segment = segment;
    }

    /**
     * Reads a segment.
     *
     * @param knownLength how much of it was synced, if the next segment says so; else -1
     */
    static SegmentContents read(Segment segment, DiskFile file, int knownLength) throws IOException {
        SegmentContents contents = new SegmentContents(segment);
        int size = (int) Math.min(file.size(), Integer.MAX_VALUE - FrameHeader.BYTES);
        return knownLength != 0 && contents.readSummary(reader(segment, file, SUMMARY_READ_AHEAD), size)
                ? contents
                : scan(segment, file, size, knownLength);
    }

    private static SegmentContents scan(Segment segment, DiskFile file, int size, int knownLength) throws IOException {
        SegmentContents contents = new SegmentContents(segment);
        contents.scan(reader(segment, file, SCAN_READ_AHEAD), size, knownLength);
        return contents;
    }

    private static FrameReader reader(Segment segment, DiskFile file, int readAhead) {
        return new FrameReader((position, to, length) -> file.read(position, to, 0, length), segment.name, readAhead);
    }

    private boolean readSummary(FrameReader reader, int size) throws IOException {
        int sealAt = size - FrameHeader.MARKER_BYTES;
        if (sealAt < 0 || !(reader.read(sealAt, size).frame() instanceof Frame.Seal seal)) {
            return false;
        }
        for (int position = seal.summaryStart(); position < sealAt; ) {
            FrameReader.Span span = reader.read(position, sealAt);
            if (span.frame() instanceof Frame.Extent extent) {
                extents.add(new Extent(extent, segment));
            } else if (span.frame() instanceof Frame.Progress || span.frame() instanceof Frame.Start) {
                take(new Found(position, span, null));
            } else {
                return false;
            }
            position = span.end();
        }
        length = size;
        syncedLength = size;
        sealed = seal.summaryStart() < sealAt;
        return sealed;
    }

    /**
     * A bad spot is damage if a later commit shows that it had been synced. Otherwise it is in the last group, which a
     * crash has torn, and nobody was told that any of that group was safe.
     */
    private void scan(FrameReader reader, int size, int knownLength) throws IOException {
        int limit = knownLength < 0 ? size : Math.min(size, knownLength);
        Deque<Found> pending = new ArrayDeque<>();
        int badUpTo = 0;
        for (int position = 0; position < limit; ) {
            FrameReader.Span span = reader.read(position, limit);
            if (span.frame() instanceof Frame.Commit commit && commit.groupStart() <= position) {
                syncedLength = Math.max(syncedLength, commit.groupStart());
                length = Math.max(length, badUpTo <= syncedLength ? span.end() : syncedLength);
                endsConfirmed = length == span.end() ? commit.groupStart() == position : endsConfirmed;
                while (!pending.isEmpty() && pending.getFirst().position() < length) {
                    take(pending.removeFirst());
                }
            } else if (span.frame() instanceof Frame.Records records) {
                pending.add(new Found(position, span, Placement.of(records, position, span.end())));
            } else {
                badUpTo = span.frame() == null ? span.end() : badUpTo;
                pending.add(new Found(position, span, null));
            }
            position = span.end();
        }
        if (knownLength >= 0) {
            pending.forEach(this::take);
            if (limit < knownLength) {
                take(new Found(limit, new FrameReader.Span(null, knownLength, true), null));
            }
            length = limit;
            syncedLength = limit;
            endsConfirmed = false;
        }
        tailIsEvidence = knownLength < 0 && !damage.isEmpty();
    }

    private void take(Found found) {
        Frame frame = found.span().frame();
        if (found.records() != null) {
            take(found.records());
        } else if (frame instanceof Frame.Progress queueProgress) {
            progress.put(queueProgress.queue(), queueProgress);
            progressAfterDamage.add(queueProgress.queue());
        } else if (frame instanceof Frame.Start later) {
            start = later;
        } else if (frame == null) {
            damage.add(new Damage(
                    found.position(), found.span().end(), found.span().mayBeProgress()));
            if (found.span().mayBeProgress()) {
                progressAfterDamage.clear();
            }
        }
    }

    private void take(Placement frame) {
        Extent extent = newest.get(frame.queue());
        if (extent == null || extent.end != frame.first()) {
            extent = new Extent(frame.queue(), segment, frame.first(), frame.acceptedMs());
            newest.put(frame.queue(), extent);
            extents.add(extent);
        }
        extent.add(frame);
    }
}
