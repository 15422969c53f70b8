package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import dev.waybill.internal.spool.format.Frame;
import dev.waybill.internal.spool.format.FrameBodies;
import dev.waybill.internal.spool.format.FrameHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Appends groups of frames to the newest segment. */
final class SegmentWriter {
    private static final byte[] ZEROS = new byte[16 << 10];

    /** For larger groups, writing zeros first would cost more bandwidth than it saves time. */
    private static final int SMALL_GROUP_BYTES = 8 << 10;

    final Segment segment;

    private final Disk disk;
    private final DiskFile file;
    private final RecentBytes recent;
    private final int paddingBytes;
    private final byte[] array;
    private final ByteBuffer buffer;

    /** Where the buffer's first byte belongs. */
    private int written;

    private int syncedLength;

    /** Makes the file. The array, in which it gathers frames, is only borrowed. */
    SegmentWriter(Disk disk, Segment segment, RecentBytes recent, byte[] array, int paddingBytes) throws IOException {
        this.disk = disk;
        this.segment = segment;
        this.recent = recent;
        this.array = array;
        this.buffer = ByteBuffer.wrap(array);
        this.paddingBytes = paddingBytes;
        this.file = disk.create(segment.name.toString());
        segment.recentFrom = recent.end();
    }

    static void writeZeros(DiskFile file, long from, long to) throws IOException {
        for (long position = from; position < to; position += ZEROS.length) {
            file.write(position, ZEROS, 0, (int) Math.min(ZEROS.length, to - position));
        }
    }

    /** Where the next frame will lie. */
    int position() {
        return written + buffer.position();
    }

    int syncedLength() {
        return syncedLength;
    }

    void append(Frame frame) throws IOException {
        int size = FrameBodies.sizeOf(frame);
        if (size > buffer.remaining()) {
            flush();
        }
        if (size > buffer.remaining()) {
            byte[] large = new byte[size];
            FrameHeader.encode(frame, segment.name, position(), ByteBuffer.wrap(large));
            write(large, size);
        } else {
            FrameHeader.encode(frame, segment.name, position(), buffer);
        }
    }

    /** Ends the group and hands it to the operating system. If this throws, the group is not whole. */
    void commit() throws IOException {
        append(new Frame.Commit(syncedLength));
        int end = position() + FrameHeader.MARKER_BYTES;
        if (end > segment.fileBytes && end - segment.length < Math.min(SMALL_GROUP_BYTES, paddingBytes / 4)) {
            pad(end);
        }
        flush();
    }

    /** A sync that changes no file's size spares the file system's journal, and takes about half as long. */
    private void pad(int end) throws IOException {
        try {
            writeZeros(file, Math.max(written, segment.fileBytes), (long) end + paddingBytes);
            segment.fileBytes = (long) end + paddingBytes;
        } catch (IOException noRoomToSpare) {
            segment.fileBytes = file.size();
        }
    }

    void sync() throws IOException {
        file.sync();
        if (syncedLength == 0) {
            disk.syncFolder();
        }
        syncedLength = written;
        segment.length = written;
    }

    /** Writes an empty group, from which a reader knows that a bad spot in the last one is damage and not a tear. */
    void confirm() throws IOException {
        append(new Frame.Commit(written));
        flush();
        segment.length = written;
    }

    /** Takes back a group that is not whole. The cut is synced, or its frames could turn up inside the next group. */
    void cutBack() throws IOException {
        buffer.clear();
        written = segment.length;
        cut();
        file.sync();
    }

    /** Writes the summary. It needs no sync: without it the file is only slower to read. */
    void seal(Frame.Start start) throws IOException {
        for (Extent extent : segment.extents) {
            extent.indexPosition = position();
            append(new Frame.Index(Objects.requireNonNull(extent.index)));
        }
        int summaryStart = position();
        append(start);
        for (SpoolQueue queue : segment.progressOf) {
            append(queue.progress());
        }
        for (Extent extent : segment.extents) {
            append(extent.summary());
        }
        append(new Frame.Seal(summaryStart));
        flush();
        segment.length = written;
        segment.sealed = true;
        segment.extents.forEach(extent -> extent.index = null);
    }

    /** About what {@link #seal} would add, from above. */
    long summaryBytes() {
        long bytes = 256;
        for (Extent extent : segment.extents) {
            bytes += FrameBodies.sizeOf(new Frame.Index(Objects.requireNonNull(extent.index)));
            bytes += FrameBodies.sizeOf(extent.summary());
        }
        for (SpoolQueue queue : segment.progressOf) {
            bytes += FrameBodies.sizeOf(queue.progress());
        }
        return bytes;
    }

    /** Closes the file for good, without its padding or whatever was not synced. */
    void close() throws IOException {
        try (file) {
            cut();
        }
    }

    /** Closes the file without touching it again. */
    void abandon() {
        segment.failed = true;
        file.close();
    }

    private void cut() throws IOException {
        file.truncate(segment.length);
        segment.fileBytes = segment.length;
    }

    private void flush() throws IOException {
        int length = buffer.position();
        buffer.clear();
        write(array, length);
    }

    private void write(byte[] bytes, int length) throws IOException {
        segment.fileBytes = Math.max(segment.fileBytes, (long) written + length);
        file.write(written, bytes, 0, length);
        recent.put(segment.recentFrom + written, bytes, length);
        written += length;
    }
}
