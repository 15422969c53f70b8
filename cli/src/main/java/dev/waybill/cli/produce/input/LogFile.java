package dev.waybill.cli.produce.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One open file of a followed log, which may since have been renamed. It knows what it has read, to find its copies. */
final class LogFile extends BulkInput {
    private static final int RECENT = 1024;

    private final FileChannel channel;
    private final LogFolder.Listed whenOpened;
    private final @Nullable InputStream unpacked;
    private final CRC32C checksum = new CRC32C();
    private byte[] first = {};
    private byte[] recent = {};
    private long position;
    private boolean truncated;

    private LogFile(FileChannel channel, LogFolder.Listed whenOpened, @Nullable InputStream unpacked) {
        this.channel = channel;
        this.whenOpened = whenOpened;
        this.unpacked = unpacked;
    }

    /** Opens a file, or returns null if its name has passed to another file or to none since it was listed. */
    static @Nullable LogFile open(LogFolder.Listed listed) throws IOException {
        FileChannel channel;
        try {
            channel = FileChannel.open(listed.path());
        } catch (NoSuchFileException e) {
            return null;
        }
        try {
            LogFolder.Listed now = LogFolder.Listed.of(listed.path());
            if (now == null || !now.identity().equals(listed.identity())) {
                channel.close();
                return null;
            }
            FileType type = FileType.ofName(listed.path().toString());
            return new LogFile(
                    channel,
                    listed,
                    type == null ? null : Decompression.open(type, Channels.newInputStream(channel), listed.path()));
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    Object identity() {
        return whenOpened.identity();
    }

    /** An older file is no copy of this one, though it may start with the same header. */
    boolean mayHaveCopyIn(LogFolder.Listed other) {
        return other.modified().to(TimeUnit.SECONDS) >= whenOpened.modified().to(TimeUnit.SECONDS);
    }

    /** Whether what was read is no longer in the file, even if that has grown again. Nothing more is then read. */
    boolean isTruncated() {
        return truncated;
    }

    /** Returns -1 at what is the end for now. */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count;
        if (unpacked != null) {
            count = unpacked.read(into, offset, length);
        } else {
            count = channel.read(ByteBuffer.wrap(into, offset, length), position);
            // Checked after the read, so that bytes written since a truncation cannot pass for the old file's.
            truncated = truncated || !stillHoldsRecentBytes();
        }
        if (count <= 0 || truncated) {
            return -1;
        }
        remember(into, offset, count);
        return count;
    }

    private boolean stillHoldsRecentBytes() throws IOException {
        ByteBuffer now = ByteBuffer.allocate(recent.length);
        channel.read(now, position - recent.length);
        return !now.hasRemaining() && Arrays.equals(now.array(), recent);
    }

    private void remember(byte[] bytes, int offset, int count) {
        if (position == 0) {
            first = Arrays.copyOfRange(bytes, offset, offset + Math.min(count, RECENT));
        }
        int added = Math.min(count, RECENT);
        int kept = Math.min(recent.length, RECENT - added);
        recent = ByteBuffer.allocate(kept + added)
                .put(recent, recent.length - kept, kept)
                .put(bytes, offset + count - added, added)
                .array();
        checksum.update(bytes, offset, count);
        position += count;
    }

    /** Reads this newly opened file as far as {@code original} has been read, and says whether the bytes were the same. */
    boolean catchesUpWith(LogFile original) throws IOException {
        if (original.position == 0 || !Arrays.equals(readNBytes(original.first.length), original.first)) {
            return false;
        }
        byte[] chunk = new byte[64 * 1024];
        while (position < original.position) {
            if (read(chunk, 0, (int) Math.min(chunk.length, original.position - position)) < 0) {
                return false;
            }
        }
        return checksum.getValue() == original.checksum.getValue();
    }

    @Override
    public int available() throws IOException {
        return unpacked != null || channel.size() > position ? 1 : 0;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            if (unpacked != null) {
                unpacked.close();
            }
        }
    }
}
