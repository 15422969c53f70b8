package dev.waybill.cli.produce.input;

import dev.waybill.cli.shell.UsageException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The kinds of file that are not text, told by their first bytes or their names. */
enum FileType {
    GZIP("gzip", ".gz", "\u001f\u008b\b"),
    ZSTD("Zstandard", ".zst", "(\u00b5/\u00fd"),
    BZIP2("bzip2", ".bz2", "BZh?1AY&SY"),
    XZ("xz", ".xz", "\u00fd7zXZ\0"),
    ZIP("a zip archive", ".zip", "PK\3\4"),
    LZ4("LZ4", null, "\4\"M\u0018"),
    SNAPPY("Snappy", null, "\u00ff\6\0\0sNaPpY"),
    SEVEN_ZIP("a 7z archive", null, "7z\u00bc\u00af'\u001c"),
    TAR("a tar archive", null, "ustar"),
    PARQUET("a Parquet file", null, "PAR1\u0015"),
    AVRO("an Avro container file", null, "Obj\1"),
    OLD_OFFICE("an Excel workbook or another Office file", null, "\u00d0\u00cf\u0011\u00e0\u00a1\u00b1");

    private static final int TAR_MAGIC_AT = 257;
    private static final char ANY = '?';

    private final String description;
    private final @Nullable String suffix;
    private final String magic;

    FileType(String description, @Nullable String suffix, String magic) {
        this.description = description;
        this.suffix = suffix;
        this.magic = magic;
    }

    /** The kind of compression that a name promises. */
    static @Nullable FileType ofName(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        for (FileType type : values()) {
            if (type.suffix != null && lowerCase.endsWith(type.suffix)) {
                return type;
            }
        }
        return null;
    }

    /** The kind that a stream starts as. It reads on only while a signature is half seen, so no short line waits. */
    static @Nullable FileType ofContents(PeekableInput in) {
        boolean undecided = true;
        while (undecided && in.peekMore()) {
            String start = in.peeked();
            undecided = false;
            for (FileType type : values()) {
                if (type != TAR && type.agreesWith(start)) {
                    if (start.length() >= type.magic.length()) {
                        return type;
                    }
                    undecided = true;
                }
            }
            if (start.startsWith(TAR.magic, TAR_MAGIC_AT) && start.charAt(TAR_MAGIC_AT - 1) == 0) {
                return TAR;
            }
        }
        return null;
    }

    private boolean agreesWith(String start) {
        for (int i = 0; i < Math.min(start.length(), magic.length()); i++) {
            if (magic.charAt(i) != ANY && magic.charAt(i) != start.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Whether it is one of the kinds that are decompressed. */
    boolean isReadable() {
        return suffix != null;
    }

    UsageException refusal(String sourceName) {
        String remedy = switch (this) {
            case PARQUET, AVRO, OLD_OFFICE -> "export it as CSV or JSON";
            default -> "unpack it first";
        };
        return new UsageException(sourceName + " holds " + description + ", not text; " + remedy
                + ", or send its bytes as they are with --format file or --encoding bytes");
    }
}
