package dev.waybill.cli.produce.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.waybill.cli.shell.UsageException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** Unpacks compressed input. Apart, so that plain input loads none of the codecs. */
final class Decompression {
    private static final int BUFFER = 64 * 1024;

    /** Four times what the highest preset of xz needs. */
    private static final int XZ_MEMORY_KIB = 256 * 1024;

    private Decompression() {}

    /**
     * The contents of a stream of a {@linkplain FileType#isReadable readable} type.
     *
     * @param file the regular file that the stream reads, if there is one
     */
    static InputStream open(FileType type, InputStream packed, @Nullable Path file) throws IOException {
        if (file != null && Files.size(file) == 0) {
            // Even empty input compresses to a few bytes, but some decoders take none for a clean end.
            throw new EOFException("the file is truncated to nothing");
        }
        return switch (type) {
            case GZIP -> new WholeGzipInput(packed);
            case ZSTD -> new ZstdInputStreamNoFinalizer(packed);
            case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(packed, BUFFER), true);
            case XZ -> new XZInputStream(new BufferedInputStream(packed, BUFFER), XZ_MEMORY_KIB);
            case ZIP -> onlyFileIn(packed, file);
            default -> throw new IllegalArgumentException(type.name());
        };
    }

    /** Only the directory at the archive's end says how many files there are, and only a stream checks their CRCs. */
    private static InputStream onlyFileIn(InputStream packed, @Nullable Path file) throws IOException {
        if (file == null) {
            throw new UsageException("a zip archive cannot be read from a pipe; give its name instead,"
                    + " or send its bytes as they are with --format file");
        }
        String wanted = onlyNameIn(file);
        ZipInputStream zip = new ZipInputStream(new BufferedInputStream(packed, BUFFER), ISO_8859_1);
        for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
            if (entry.getName().equals(wanted)) {
                return zip;
            }
        }
        throw new ZipException("the archive lacks a file that its directory lists");
    }

    private static String onlyNameIn(Path file) throws IOException {
        try (ZipFile archive = new ZipFile(file.toFile(), ISO_8859_1)) {
            if (archive.getEntry("[Content_Types].xml") != null || archive.getEntry("META-INF/manifest.xml") != null) {
                throw new UsageException(file + " is a workbook or another Office file; save it as CSV,"
                        + " or send its bytes as they are with --format file");
            }
            List<String> names = archive.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> !name.endsWith("/") && !name.startsWith("__MACOSX/") && !name.endsWith(".DS_Store"))
                    .toList();
            if (names.size() != 1) {
                throw new UsageException(file + " is a zip archive of " + names.size()
                        + " files, and only one of a single file is read; unpack it, and name the files");
            }
            return names.get(0);
        }
    }
}
