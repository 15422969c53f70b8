package dev.waybill.internal.spool.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/**
 * One folder, as the spool sees it: a real one, or the simulation's. A power cut may undo whatever has not been synced,
 * in part and in any order. Closing gives up the folder's lock.
 */
public interface Disk extends Closeable {
    /** The folder's name, for messages. */
    String location();

    /** The names of its files, in no order. */
    List<String> list() throws IOException;

    /** Makes an empty file, in place of any of that name. */
    DiskFile create(String name) throws IOException;

    /** Opens a file, or throws {@link NoSuchFileException}. */
    DiskFile open(String name) throws IOException;

    /** Deletes a file, if it exists. */
    void delete(String name) throws IOException;

    /** Makes the creation and deletion of files durable. */
    void syncFolder() throws IOException;

    /** How much the file system still has free. */
    long freeBytes() throws IOException;
}
