package dev.waybill.internal.spool;

import dev.waybill.internal.spool.disk.Disk;
import dev.waybill.internal.spool.disk.DiskFile;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A folder in memory that never fails. */
record MemoryDisk(Map<String, byte[]> files) implements Disk {
    @Override
    public String location() {
        return "memory";
    }

    @Override
    public List<String> list() {
        return List.copyOf(files.keySet());
    }

    @Override
    public DiskFile create(String name) {
        files.put(name, new byte[0]);
        return open(name);
    }

    @Override
    public DiskFile open(String name) {
        return new DiskFile() {
            @Override
            public long size() {
                return files.get(name).length;
            }

            @Override
            public void read(long position, byte[] to, int offset, int length) throws IOException {
                if (position + length > size()) {
                    throw new EOFException();
                }
                System.arraycopy(files.get(name), (int) position, to, offset, length);
            }

            @Override
            public void write(long position, byte[] from, int offset, int length) {
                truncate(Math.max(size(), position + length));
                System.arraycopy(from, offset, files.get(name), (int) position, length);
            }

            @Override
            public void truncate(long size) {
                files.put(name, Arrays.copyOf(files.get(name), (int) size));
            }

            @Override
            public void sync() {}

            @Override
            public void close() {}
        };
    }

    @Override
    public void delete(String name) {
        files.remove(name);
    }

    @Override
    public void syncFolder() {}

    @Override
    public long freeBytes() {
        return Integer.MAX_VALUE;
    }

    @Override
    public void close() {}
}
