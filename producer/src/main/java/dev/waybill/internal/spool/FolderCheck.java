package dev.waybill.internal.spool;

import dev.waybill.internal.spool.disk.FolderLock;
import dev.waybill.internal.spool.disk.LocalDisk;
import dev.waybill.internal.spool.format.FormatVersion;
import dev.waybill.internal.spool.format.SegmentName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps a producer from making its spool among other files, which a mistyped path would do, and which whoever clears up
 * after the spool would then delete. It changes nothing.
 */
public final class FolderCheck {
    /** What file systems keep at the top of a volume, besides hidden names such as {@code .snapshot}. */
    private static final Set<String> OF_THE_VOLUME = Set.of("lost+found", "System Volume Information", "$RECYCLE.BIN");

    private FolderCheck() {}

    /** Throws unless this is a spool that this release can read, or a place to start one. */
    public static void requireUsable(Path folder) throws IOException {
        if (Files.isDirectory(folder)) {
            // Spring's further factories keep their spools in subfolders, and may start first.
            Optional<String> other = otherNames(folder)
                    .filter(name -> !isSpoolOrUnused(folder.resolve(name)))
                    .findFirst();
            if (other.isPresent()) {
                throw new IOException("it is not a spool, and holds other files, such as " + other.get()
                        + ". Name a folder that is empty or does not exist yet");
            }
        } else if (Files.exists(folder)) {
            throw new IOException("it is a file, not a folder");
        }
    }

    private static boolean isSpoolOrUnused(Path entry) {
        try {
            return Files.isDirectory(entry) && otherNames(entry).findAny().isEmpty();
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** The names that keep a folder from becoming a spool; none if it is one. */
    private static Stream<String> otherNames(Path folder) throws IOException {
        List<String> names = LocalDisk.readOnly(folder).list();
        // The version's file is empty, so a copy or a clean-up may have left it out.
        if (FormatVersion.isSpool(names) || names.stream().anyMatch(name -> SegmentName.parse(name) != null)) {
            return Stream.empty();
        }
        return names.stream()
                .filter(name -> !name.equals(FolderLock.NAME) && !name.startsWith(".") && !OF_THE_VOLUME.contains(name))
                .sorted();
    }
}
