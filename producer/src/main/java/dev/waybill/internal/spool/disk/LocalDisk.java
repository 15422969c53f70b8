package dev.waybill.internal.spool.disk;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder of the machine's own file system. */
public final class LocalDisk implements Disk {
    private static final Logger LOG = LoggerFactory.getLogger(LocalDisk.class);

    /** The JDK copies each transfer through a direct buffer of its size, which the thread then keeps. */
    private static final int LARGEST_TRANSFER = 256 << 10;

    private final Path folder;
    private final @Nullable FolderLock lock;

    private LocalDisk(Path folder, @Nullable FolderLock lock) {
        this.folder = folder;
        this.lock = lock;
    }

    /** Takes the folder for this process alone, and makes it if need be. */
    public static LocalDisk own(Path folder) throws IOException {
        makeDurably(folder.toAbsolutePath());
        return new LocalDisk(folder, FolderLock.acquire(folder));
    }

    /** Looks at a folder that someone else may own. Nothing can be written. */
    public static LocalDisk readOnly(Path folder) {
        return new LocalDisk(folder, null);
    }

    private static void makeDurably(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            makeDurably(parent);
            Files.createDirectories(folder, ownerOnly(folder, "rwx------"));
            sync(parent);
        }
    }

    static FileAttribute<?>[] ownerOnly(Path path, String permissions) {
        return isPosix(path)
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    /** Windows cannot open a folder, and its file system journals names on its own. */
    private static void sync(Path folder) throws IOException {
        if (isPosix(folder)) {
            try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    @Override
    public String location() {
        return folder.toString();
    }

    @Override
    public List<String> list() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    @Override
    public DiskFile create(String name) throws IOException {
        Set<StandardOpenOption> options = EnumSet.of(
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
        return new LocalFile(FileChannel.open(folder.resolve(name), options, ownerOnly(folder, "rw-------")));
    }

    @Override
    public DiskFile open(String name) throws IOException {
        return new LocalFile(FileChannel.open(
                folder.resolve(name),
                lock == null
                        ? EnumSet.of(StandardOpenOption.READ)
                        : EnumSet.of(StandardOpenOption.READ, StandardOpenOption.WRITE)));
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(folder.resolve(name));
    }

    @Override
    public void syncFolder() throws IOException {
        sync(folder);
    }

    @Override
    public long freeBytes() {
        return folder.toFile().getUsableSpace();
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
        }
    }

    private record LocalFile(FileChannel channel) implements DiskFile {
        @Override
        public long size() throws IOException {
            return channel.size();
        }

        @Override
        public void read(long position, byte[] to, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                int read = channel.read(piece(to, offset + done, length - done), position + done);
                if (read < 0) {
                    throw new EOFException("A file of the spool has become shorter");
                }
                done += read;
            }
        }

        @Override
        public void write(long position, byte[] from, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                done += channel.write(piece(from, offset + done, length - done), position + done);
            }
        }

        private static ByteBuffer piece(byte[] bytes, int offset, int length) {
            return ByteBuffer.wrap(bytes, offset, Math.min(length, LARGEST_TRANSFER));
        }

        @Override
        public void truncate(long size) throws IOException {
            channel.truncate(size);
        }

        @Override
        public void sync() throws IOException {
            channel.force(false);
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException failure) {
                LOG.debug("A file of the spool did not close cleanly", failure);
            }
        }
    }
}
