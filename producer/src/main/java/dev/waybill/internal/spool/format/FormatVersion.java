package dev.waybill.internal.spool.format;

import dev.waybill.internal.spool.disk.Disk;
import java.io.IOException;
import java.util.List;

/** The version of a spool's format. It is the name of an empty file, which can be neither torn nor damaged. */
public final class FormatVersion {
    private static final String PREFIX = "waybill-spool-";
    private static final String CURRENT = PREFIX + 1;

    private FormatVersion() {}

    /** Says whether a folder of these files is a spool yet, and throws if it is one of another version. */
    public static boolean isSpool(List<String> files) throws IOException {
        for (String name : files) {
            if (name.startsWith(PREFIX) && !name.equals(CURRENT) && name.matches(PREFIX + "[0-9]+")) {
                throw new IOException("it has the newer format " + name + ", and this release reads only " + CURRENT
                        + ". Nothing was changed: open it with the release that wrote it");
            }
        }
        return files.contains(CURRENT);
    }

    public static void write(Disk disk) throws IOException {
        disk.create(CURRENT).close();
        disk.syncFolder();
    }
}
