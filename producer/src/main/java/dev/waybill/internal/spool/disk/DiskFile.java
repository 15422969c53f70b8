package dev.waybill.internal.spool.disk;

import java.io.EOFException;
import java.io.IOException;

/** An open file of a {@link Disk}, used by one thread at a time. */
public interface DiskFile extends AutoCloseable {
    long size() throws IOException;

    /** Reads exactly {@code length} bytes, or throws {@link EOFException}. */
    void read(long position, byte[] to, int offset, int length) throws IOException;

    /** Writes all the bytes. If it throws, it may have written the first few. */
    void write(long position, byte[] from, int offset, int length) throws IOException;

    void truncate(long size) throws IOException;

    /** As {@code fdatasync}. If it throws, what was written may be readable now and yet never reach the disk. */
    void sync() throws IOException;

    /** Never fails: whatever matters has been synced, which is where errors are heard. */
    @Override
    void close();
}
