package dev.waybill.internal.spool.log;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.FrameHeader;
import dev.waybill.internal.spool.format.QueueId;
import dev.waybill.internal.spool.format.SegmentName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the {@link Catalog} from the files. It reads a summary of each segment, and all of one only if a crash left
 * it without, so its time does not follow the backlog.
 */
final class Recovery {
    private static final int COPY_BYTES = 256 << 10;

    private final Disk disk;
    private final Catalog catalog = new Catalog();
    private final Map<Segment, SegmentContents> unsealed = new LinkedHashMap<>();
    private final Map<SpoolQueue, List<Extent>> extents = new LinkedHashMap<>();
    private final Set<QueueId> withProgress = new HashSet<>();
    private final Set<QueueId> withSureProgress = new HashSet<>();
    private boolean progressMayBeLost;
    private Frame.@Nullable Start newestStart;

    /** Reads the segments among these files, and changes nothing. */
    Recovery(Disk disk, List<String> files) throws IOException {
        this.disk = disk;
        for (String file : files) {
            SegmentName name = SegmentName.parse(file);
            if (name != null && catalog.segments.put(name.number(), new Segment(name)) != null) {
                throw new IOException("it has two segments with the number of " + file + ", as if it were two spools");
            }
        }
        Frame.Start next = null;
        for (Segment segment : catalog.segments.descendingMap().values()) {
            long number = segment.name.number();
            if (next != null && number > next.previous()) {
                read(segment, 0);
            } else {
                next = read(segment, next != null && number == next.previous() ? next.previousLength() : -1);
            }
        }
        extents.forEach(this::assemble);
        long highestEnd = catalog.queues().stream()
                .mapToLong(SpoolQueue::highestEnd)
                .max()
                .orElse(0);
        catalog.setGeneration(Generations.of(highestEnd) + 1);
    }

    /** The limit under which the spool was filled, or 0 if that is not known. */
    long maxBytes() {
        return newestStart == null ? 0 : newestStart.maxBytes();
    }

    long maxBytesOrDefault() {
        return maxBytes() < SettingsReader.SMALLEST_SPOOL_BYTES ? SettingsReader.DEFAULT_SPOOL_BYTES : maxBytes();
    }

    Catalog catalog() {
        return catalog;
    }

    @CanIgnoreReturnValue
    private Frame.@Nullable Start read(Segment segment, int knownLength) throws IOException {
        SegmentContents contents;
        try (DiskFile file = disk.open(segment.name.toString())) {
            contents = SegmentContents.read(segment, file, knownLength);
            segment.fileBytes = file.size();
        }
        segment.length = contents.length;
        segment.sealed = contents.sealed;
        if (newestStart == null && contents.start != null) {
            newestStart = contents.start;
            catalog.setClusterId(contents.start.clusterId());
        }
        if (!contents.sealed) {
            unsealed.put(segment, contents);
        }
        if (!progressMayBeLost) {
            withSureProgress.addAll(contents.progressAfterDamage);
        }
        progressMayBeLost |= contents.damage.stream().anyMatch(SegmentContents.Damage::mayBeProgress);
        contents.progress.values().forEach(progress -> take(progress, segment));
        for (Extent extent : contents.extents) {
            extents.computeIfAbsent(catalog.queue(extent.queue), unused -> new ArrayList<>())
                    .add(extent);
        }
        return contents.start;
    }

    /** The newest comes first, and stands unless an older one has got further: that can follow a failed sync. */
    private void take(Frame.Progress progress, Segment segment) {
        SpoolQueue queue = catalog.queue(progress.queue());
        if (withProgress.add(progress.queue())
                || progress.done() > queue.progress().done()) {
            queue.setProgress(progress);
            queue.setProgressSegment(segment);
        }
        queue.noteTaken(progress.done());
        queue.noteTaken(progress.doubtfulBefore());
        progress.numbered().forEach(batch -> queue.noteTaken(batch.end()));
    }

    /** Records lie in two places if a crash came between copying them and deleting the old file. Either will do. */
    private void assemble(SpoolQueue queue, List<Extent> found) {
        found.sort(Comparator.<Extent>comparingLong(extent -> extent.first)
                .thenComparingLong(extent -> extent.segment.name.number()));
        long covered = queue.progress().done();
        for (Extent extent : found) {
            queue.noteTaken(extent.end);
            if (extent.end > covered) {
                queue.add(extent.first < covered ? extent.part(covered, extent.end) : extent);
                covered = extent.end;
            }
        }
        if (progressMayBeLost && !withSureProgress.contains(queue.id())) {
            queue.setProgress(queue.progress().withDoubtfulBefore(covered));
            catalog.unsaved.add(queue);
        }
    }

    boolean foundDamage() {
        return unsealed.values().stream().anyMatch(contents -> !contents.damage.isEmpty());
    }

    /** Cuts torn tails, and makes sure that all that was read is on disk, since decisions will rest on it. */
    void repair() throws IOException {
        for (SegmentContents contents : unsealed.values()) {
            Segment segment = contents.segment;
            try (DiskFile file = disk.open(segment.name.toString())) {
                rewrite(file, contents.syncedLength, contents.length);
                if (!contents.tailIsEvidence) {
                    file.truncate(contents.length);
                    segment.fileBytes = contents.length;
                }
                file.sync();
                if (!contents.tailIsEvidence && contents.length > 0 && !contents.endsConfirmed) {
                    confirm(segment, file, !contents.damage.isEmpty());
                }
            }
        }
        disk.syncFolder();
    }

    /** Adds an empty group, so that a bad spot in the last one is known for damage even when the next segment is gone. */
    private static void confirm(Segment segment, DiskFile file, boolean needed) throws IOException {
        byte[] marker = new byte[FrameHeader.MARKER_BYTES];
        FrameHeader.encode(new Frame.Commit(segment.length), segment.name, segment.length, ByteBuffer.wrap(marker));
        segment.fileBytes += marker.length;
        try {
            file.write(segment.length, marker, 0, marker.length);
        } catch (IOException noRoom) {
            if (needed) {
                throw noRoom;
            }
        }
        file.sync();
    }

    /** After a sync that failed unheard, the kernel takes these pages for clean, and another sync would skip them. */
    private static void rewrite(DiskFile file, int from, int to) throws IOException {
        byte[] bytes = new byte[Math.min(COPY_BYTES, Math.max(0, to - from))];
        for (int position = from; position < to; position += bytes.length) {
            int length = Math.min(bytes.length, to - position);
            file.read(position, bytes, 0, length);
            file.write(position, bytes, 0, length);
        }
    }

    void reportDamage(DamageLog log) {
        unsealed.forEach((segment, contents) ->
                contents.damage.forEach(damage -> log.report(segment, damage.from(), damage.to(), 0)));
    }
}
