package dev.waybill.internal.spool.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.waybill.internal.support.Nanos;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * The operating system's lock on a spool, which ends with its holder however that dies. The file holds the holder's
 * process id, for messages.
 *
 * <p>A process loses its lock when it closes <em>any</em> descriptor of the file. So there is one channel for each
 * folder, and it stays open for as long as anything in this JVM holds the lock.
 */
public final class FolderLock implements Closeable {
    public static final String NAME = "lock";
    private static final int ID_BYTES = 20;

    /** The locked byte lies past the id, since Windows lets nobody else read a locked range. */
    private static final long LOCKED_BYTE = 1 << 10;

    /** Outlasts {@link #holder}, which takes the lock for an instant, and an owner's last steps after its close. */
    private static final long PATIENCE_NS = 300 * Nanos.PER_MS;

    @GuardedBy("FolderLock.class")
    private static final Map<Path, FileChannel> CHANNELS = new HashMap<>();

    private final Path file;
    private final AtomicBoolean closed = new AtomicBoolean();

    private FolderLock(Path file) {
        this.file = file;
    }

    static FolderLock acquire(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve(NAME);
        long deadlineNs = System.nanoTime() + PATIENCE_NS;
        for (OptionalLong holder = tryAcquire(file); holder.isPresent(); holder = tryAcquire(file)) {
            if (System.nanoTime() - deadlineNs > 0) {
                throw new IOException("it is in use by process " + holder.getAsLong()
                        + ". Stop that producer, or give each producer a folder of its own");
            }
            LockSupport.parkNanos(PATIENCE_NS / 30);
        }
        return new FolderLock(file);
    }

    /** The id of the process that owns the folder now, as that process knows itself; 0 if it has not said yet. */
    public static synchronized OptionalLong holder(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve(NAME);
        if (!Files.exists(file)) {
            return OptionalLong.empty();
        }
        if (!CHANNELS.containsKey(file)) {
            CHANNELS.put(file, FileChannel.open(file, StandardOpenOption.READ));
        }
        OptionalLong holder = tryLock(file, true);
        if (holder.isEmpty()) {
            release(file);
        }
        return holder;
    }

    /** Takes the lock, or returns its holder. */
    private static synchronized OptionalLong tryAcquire(Path file) throws IOException {
        OptionalLong holder = holder(Objects.requireNonNull(file.getParent()));
        if (holder.isPresent()) {
            return holder;
        }
        Set<StandardOpenOption> options =
                EnumSet.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        FileChannel channel = FileChannel.open(file, options, LocalDisk.ownerOnly(file, "rw-------"));
        CHANNELS.put(file, channel);
        holder = tryLock(file, false);
        if (holder.isEmpty()) {
            String id = Long.toString(ProcessHandle.current().pid());
            try {
                // Always the same length, so that it needs no new block on a full disk.
                channel.write(ByteBuffer.wrap((id + " ".repeat(ID_BYTES - id.length())).getBytes(UTF_8)), 0);
            } catch (IOException failure) {
                release(file);
                throw failure;
            }
        }
        return holder;
    }

    /** Locks the open file, or returns its holder. The channel is closed if that is another process. */
    private static synchronized OptionalLong tryLock(Path file, boolean shared) throws IOException {
        FileChannel channel = Objects.requireNonNull(CHANNELS.get(file));
        boolean heldHere = false;
        try {
            heldHere = channel.tryLock(LOCKED_BYTE, 1, shared) != null;
            return heldHere ? OptionalLong.empty() : OptionalLong.of(readId(channel));
        } catch (OverlappingFileLockException inThisJvm) {
            heldHere = true;
            return OptionalLong.of(ProcessHandle.current().pid());
        } finally {
            if (!heldHere) {
                release(file);
            }
        }
    }

    private static long readId(FileChannel channel) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(ID_BYTES);
        channel.read(bytes, 0);
        String id = UTF_8.decode(bytes.flip()).toString().strip();
        return id.matches("[0-9]{1,18}") ? Long.parseLong(id) : 0;
    }

    private static synchronized void release(Path file) throws IOException {
        FileChannel channel = CHANNELS.remove(file);
        if (channel != null) {
            channel.close();
        }
    }

    @Override
    public void close() throws IOException {
        // A second call must not release the lock of the folder's next owner.
        if (closed.compareAndSet(false, true)) {
            release(file);
        }
    }
}
