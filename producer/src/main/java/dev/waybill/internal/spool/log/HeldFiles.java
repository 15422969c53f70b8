package dev.waybill.internal.spool.log;

import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A read-only view of a disk on which some files are open already, and stay open whoever closes them. */
record HeldFiles(Disk disk, Map<String, DiskFile> held) implements Disk {
    @Override
    public String location() {
        return disk.location();
    }

    @Override
    public List<String> list() throws IOException {
        return disk.list();
    }

    @Override
    public DiskFile open(String name) throws IOException {
        DiskFile file = held.get(name);
        return file == null ? disk.open(name) : new Borrowed(file);
    }

    @Override
    public DiskFile create(String name) throws IOException {
        throw readOnly();
    }

    @Override
    public void delete(String name) throws IOException {
        throw readOnly();
    }

    @Override
    public void syncFolder() throws IOException {
        throw readOnly();
    }

    @Override
    public long freeBytes() {
        return 0;
    }

    @Override
    public void close() {}

    private static IOException readOnly() {
        return new IOException("The spool is open for reading only");
    }

    private record Borrowed(DiskFile file) implements DiskFile {
        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void read(long position, byte[] to, int offset, int length) throws IOException {
            file.read(position, to, offset, length);
        }

        @Override
        public void write(long position, byte[] from, int offset, int length) throws IOException {
            throw readOnly();
        }

        @Override
        public void truncate(long size) throws IOException {
            throw readOnly();
        }

        @Override
        public void sync() throws IOException {
            throw readOnly();
        }

        @Override
        public void close() {}
    }
}
