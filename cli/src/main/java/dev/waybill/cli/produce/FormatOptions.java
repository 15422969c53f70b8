package dev.waybill.cli.produce;

import dev.waybill.cli.options.Settings;
import dev.waybill.cli.produce.format.ConsoleSyntax;
import dev.waybill.cli.produce.format.EnvelopeFormat;
import dev.waybill.cli.produce.format.FileFormat;
import dev.waybill.cli.produce.format.Format;
import dev.waybill.cli.produce.format.LinesFormat;
import dev.waybill.cli.produce.format.PluginFormat;
import dev.waybill.cli.produce.format.csv.CsvFormat;
import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.Framing;
import dev.waybill.cli.shell.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how input becomes records. One that the chosen format would ignore is refused. */
final class FormatOptions {
    private static final List<String> USUAL_READERS =
            List.of("org.apache.kafka.tools.LineMessageReader", "kafka.tools.ConsoleProducer$LineMessageReader");

    enum Kind {
        LINES,
        FILE,
        JSONL,
        CSV;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "What one record is: lines (default), file, jsonl (envelopes) or csv.")
    private Kind kind = Kind.LINES;

    @Option(
            names = {"-K", "--key-separator"},
            paramLabel = "TEXT",
            description = "Each line is a key, this and a value. Knows \\t and \\xNN.")
    private @Nullable String keySeparator;

    @Option(
            names = "--key-field",
            paramLabel = "NAME",
            description = "The key is this member of a JSON line, or this CSV column.")
    private @Nullable String keyField;

    @Option(
            names = {"-D", "--delimiter"},
            paramLabel = "TEXT",
            description = "What ends a line, instead of LF or CRLF.")
    private @Nullable String delimiter;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The input's character set (default UTF-8), or 'bytes'.")
    private @Nullable String encoding;

    @Option(names = "--csv-separator", paramLabel = "CHAR", description = "Default: told from the header row.")
    private @Nullable String csvSeparator;

    @Option(names = "--csv-header-line", paramLabel = "N", description = "Default: the first row that is no title.")
    private @Nullable Long csvHeaderLine;

    @Option(names = "--keep-partitions", description = "Send each envelope to the partition it names.")
    private boolean keepPartitions;

    @Option(
            names = {"--reader-property", "--property"},
            paramLabel = "KEY=VALUE",
            description = "As in Kafka's console producer, such as parse.key=true.")
    private List<String> readerProperties = new ArrayList<>();

    @Option(names = "--reader-config", paramLabel = "FILE", description = "A file of reader properties.")
    private @Nullable Path readerConfig;

    @Option(names = "--line-reader", paramLabel = "CLASS", description = "A RecordReader of your own, on CLASSPATH.")
    private @Nullable String lineReader;

    Encoding encoding() {
        return Encoding.named(encoding == null ? "UTF-8" : encoding);
    }

    /** Whether records can name their own topic. */
    boolean namesTopics() {
        return kind == Kind.JSONL;
    }

    /** Whether a person can type this format line by line. */
    boolean suitsPrompt() {
        return kind != Kind.FILE && delimiter == null && !usesPlugin();
    }

    boolean usesPlugin() {
        return lineReader != null && !USUAL_READERS.contains(lineReader);
    }

    Format format(@Nullable String topic, boolean hasFallbackKey, Consumer<String> notices) {
        Map<String, String> properties = new LinkedHashMap<>();
        if (readerConfig != null) {
            properties.putAll(Settings.load(readerConfig));
        }
        properties.putAll(Settings.parse("--reader-property", readerProperties));
        refuseUnusedFlags(!properties.isEmpty());
        if (lineReader != null && usesPlugin()) {
            if (topic != null) {
                properties.putIfAbsent("topic", topic);
            }
            return new PluginFormat(lineReader, properties);
        }
        return switch (kind) {
            case LINES -> lines(properties, hasFallbackKey, notices);
            case FILE -> new FileFormat();
            case JSONL -> new EnvelopeFormat(framing(), keepPartitions);
            case CSV -> new CsvFormat(csvSeparator(), csvHeaderLine == null ? 0 : csvHeaderLine, keyField);
        };
    }

    private void refuseUnusedFlags(boolean hasProperties) {
        onlyWith("-K", keySeparator != null, Kind.LINES);
        onlyWith("--reader-property", hasProperties, Kind.LINES);
        onlyWith("--line-reader", usesPlugin(), Kind.LINES);
        onlyWith("--key-field", keyField != null, Kind.LINES, Kind.CSV);
        onlyWith("--delimiter", delimiter != null, Kind.LINES, Kind.JSONL);
        onlyWith("--csv-separator", csvSeparator != null, Kind.CSV);
        onlyWith("--csv-header-line", csvHeaderLine != null, Kind.CSV);
        onlyWith("--keep-partitions", keepPartitions, Kind.JSONL);
        int waysToSplit = (keySeparator != null ? 1 : 0) + (keyField != null ? 1 : 0);
        if (waysToSplit + (hasProperties || usesPlugin() ? 1 : 0) > 1) {
            throw new UsageException("choose one of -K, --key-field, and reader properties or --line-reader");
        }
        if (usesPlugin() && delimiter != null) {
            throw new UsageException("--line-reader splits the input itself, so it cannot take --delimiter");
        }
        if ((usesPlugin() || kind == Kind.FILE)
                && encoding != null
                && !encoding().isBytes()) {
            throw new UsageException("--format file and --line-reader take bytes as they are, so not --encoding");
        }
        if (csvHeaderLine != null && csvHeaderLine < 1) {
            throw new UsageException("--csv-header-line counts from 1");
        }
    }

    private void onlyWith(String flag, boolean given, Kind... kinds) {
        if (given && !List.of(kinds).contains(kind)) {
            throw new UsageException(
                    flag + " needs --format " + kinds[0] + (kinds.length > 1 ? " or " + kinds[1] : ""));
        }
    }

    private Format lines(Map<String, String> properties, boolean hasFallbackKey, Consumer<String> notices) {
        if (keyField != null) {
            return LinesFormat.keyedByMember(framing(), keyField);
        }
        if (keySeparator != null) {
            return LinesFormat.likeKcat(framing(), Escapes.toBytes("-K", keySeparator), hasFallbackKey);
        }
        for (String name : properties.keySet()) {
            if (!ConsoleSyntax.PROPERTIES.contains(name)) {
                notices.accept(name + " is not a reader property and has no effect; producer settings go after -X");
            }
        }
        if (properties.containsKey("key.separator") && !properties.containsKey("parse.key")) {
            notices.accept("key.separator has no effect without parse.key=true");
        }
        return LinesFormat.likeConsoleProducer(framing(), new ConsoleSyntax(properties));
    }

    private Framing framing() {
        return delimiter == null ? Framing.newline() : Framing.delimiter(Escapes.toBytes("--delimiter", delimiter));
    }

    private @Nullable Character csvSeparator() {
        if (csvSeparator == null) {
            return null;
        }
        byte[] bytes = Escapes.toBytes("--csv-separator", csvSeparator.equalsIgnoreCase("tab") ? "\t" : csvSeparator);
        if (bytes.length != 1 || bytes[0] < 0 || "\"\r\n".indexOf(bytes[0]) >= 0) {
            throw new UsageException("--csv-separator is one ASCII character, such as ';' or '\\t'");
        }
        return (char) bytes[0];
    }
}
