package dev.waybill.cli.produce.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class BinaryInputTest {
    private static final byte[] TEXT = "a\nb\n".getBytes(UTF_8);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zst", "bz2", "xz"})
    void compressedBytesAreReadFromAPipeOrUnderAnyName(String kind) throws IOException {
        byte[] packed = pack(kind);

        assertThat(Preview.of(packed).values()).containsExactly("a", "b");
        assertThat(ofFile("in.txt", packed).values()).containsExactly("a", "b");
        assertThat(Preview.of(Arrays.copyOf(packed, packed.length - 3)).status())
                .isEqualTo(1);
        assertThat(ofFile("empty." + kind, new byte[0]).status()).isEqualTo(1);
        assertThat(Preview.of(packed, "--encoding=bytes", "-D", "none").records())
                .singleElement()
                .asString()
                .contains(Base64.getEncoder().encodeToString(packed));
    }

    @Test
    void aZipArchiveIsReadIfItHoldsOneFile() throws IOException {
        assertThat(ofFile("one.zip", zip("d/", "d/é.txt", "__MACOSX/._é.txt")).values())
                .containsExactly("a", "b");
        assertRefused(ofFile("two.zip", zip("a", "b")), "of 2 files");
        assertRefused(ofFile("book.xlsx", zip("[Content_Types].xml", "xl/workbook.xml")), "save it as CSV");
        assertRefused(Preview.of(zip("a")), "give its name");
    }

    @Test
    void otherBinaryFilesAreStoppedWithTheReason() {
        assertRefused(Preview.of("PAR1\u0015\4"), "Parquet");
        assertRefused(Preview.of("Obj\1\4"), "Avro container");
        assertRefused(Preview.of("a" + "\0".repeat(256) + "ustar\0"), "tar archive");
        assertThat(Preview.of("PAR1\nBZh\n").values()).containsExactly("PAR1", "BZh");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void utf16WithoutAMarkIsStoppedWithTheFlagThatReadsIt(String charset) {
        byte[] text = "first line\n".getBytes(Charset.forName(charset));

        assertRefused(Preview.of(text), "--encoding " + charset);
        assertThat(Preview.of(text, "--encoding", charset).values()).containsExactly("first line");
    }

    private static void assertRefused(Preview preview, String words) {
        assertThat(preview.status()).isEqualTo(2);
        assertThat(preview.notices()).contains(words);
        assertThat(preview.records()).isEmpty();
    }

    private Preview ofFile(String name, byte[] contents) throws IOException {
        return Preview.of("", Files.write(folder.resolve(name), contents).toString());
    }

    private static byte[] pack(String kind) throws IOException {
        if (kind.equals("zst")) {
            return Zstd.compress(TEXT);
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = switch (kind) {
            case "gz" -> new GZIPOutputStream(packed);
            case "bz2" -> new BZip2CompressorOutputStream(packed, 1);
            default -> new XZOutputStream(packed, new LZMA2Options(0));
        }) {
            out.write(TEXT);
        }
        return packed.toByteArray();
    }

    private static byte[] zip(String... names) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(packed)) {
            for (String name : names) {
                out.putNextEntry(new ZipEntry(name));
                out.write(name.endsWith("/") ? new byte[0] : TEXT);
            }
        }
        return packed.toByteArray();
    }
}
