package dev.waybill.cli.produce.input;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the files that rotation has made of a log, such as {@code app.log.1}, {@code app.log.2.gz} or {@code app-2031-05-04.log}. */
final class LogFolder {
    private static final String PACKED = "(?:\\.(?:gz|zst|bz2|xz|zip))?";
    private static final String DATE = "[._-]\\d{4}-?\\d\\d-?\\d\\d[\\d._T-]*";

    private final Path live;
    private final String stem;
    private final Pattern rotatedName;

    /**
     * A file as it was listed.
     *
     * @param identity stays the same when the file is renamed
     */
    record Listed(Path path, Object identity, long size, FileTime modified) {
        static @Nullable Listed of(Path path) throws IOException {
            try {
                BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
                Object identity = Objects.requireNonNullElse(file.fileKey(), file.creationTime());
                return file.isRegularFile() ? new Listed(path, identity, file.size(), file.lastModifiedTime()) : null;
            } catch (NoSuchFileException e) {
                return null;
            }
        }

        String name() {
            return path.getFileName().toString();
        }

        /** N in a name that ends in {@code .N}, by which logrotate counts backwards in time; otherwise 0. */
        int age() {
            Matcher number = Pattern.compile("\\.(\\d{1,4})" + PACKED + "$").matcher(name());
            return number.find() ? Integer.parseInt(number.group(1)) : 0;
        }
    }

    LogFolder(Path live) {
        this.live = live.toAbsolutePath();
        String name = live.getFileName().toString();
        int dot = name.lastIndexOf('.');
        stem = dot > 0 ? name.substring(0, dot) : name;
        // A number before the extension counts only if it is a date: app-2.log may be another program's log.
        rotatedName = Pattern.compile("(?:" + Pattern.quote(name) + "(?:\\.\\d+|" + DATE + ")|" + Pattern.quote(stem)
                + DATE + Pattern.quote(name.substring(stem.length())) + ")" + PACKED);
    }

    /** The file that has the log's own name, if there is one just now. */
    @Nullable
    Listed live() throws IOException {
        return Listed.of(live);
    }

    /** Whether a file's name shows beyond doubt that it is part of this log. */
    boolean isRotated(Listed file) {
        return rotatedName.matcher(file.name()).matches();
    }

    /** The other files whose names start as the log's does, oldest first, less empty ones and those being compressed. */
    List<Listed> siblings() throws IOException {
        List<Path> paths;
        try (Stream<Path> all = Files.list(requireNonNull(live.getParent()))) {
            paths = all.filter(path ->
                            !path.equals(live) && path.getFileName().toString().startsWith(stem))
                    .toList();
        }
        List<Listed> files = new ArrayList<>();
        for (Path path : paths) {
            Listed file = Listed.of(path);
            if (file != null && file.size() > 0 && !isBeingCompressed(path)) {
                files.add(file);
            }
        }
        files.sort(Comparator.comparing(Listed::modified)
                .thenComparing(Listed::age, Comparator.reverseOrder())
                .thenComparing(Listed::name));
        return files;
    }

    private boolean isBeingCompressed(Path path) {
        String name = path.toString();
        if (FileType.ofName(name) == null) {
            return false;
        }
        Path original = Path.of(name.substring(0, name.lastIndexOf('.')));
        return !original.equals(live) && Files.exists(original);
    }
}
