package dev.waybill.cli.produce;

import dev.waybill.cli.produce.format.EnvelopeFormat;
import dev.waybill.cli.produce.format.FileFormat;
import dev.waybill.cli.produce.format.Format;
import dev.waybill.cli.produce.format.JsonFormat;
import dev.waybill.cli.produce.format.LinesFormat;
import dev.waybill.cli.produce.format.PluginFormat;
import dev.waybill.cli.produce.format.RecordFields;
import dev.waybill.cli.produce.format.csv.CsvFormat;
import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.schema.SchemaRequest;
import dev.waybill.cli.shell.UsageException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say how input becomes records. One that the chosen format would ignore is refused. */
final class FormatOptions {
    enum Kind {
        LINES,
        FILE,
        JSON,
        JSONL,
        CSV,
        TSV;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "What one record is: lines (default), file, json, jsonl (envelopes), csv or tsv.")
    private @Nullable Kind named;

    @Option(
            names = {"-K", "--key-separator"},
            paramLabel = "TEXT",
            description = "Each line is a key, this and a value. Knows \\t and \\xNN.")
    private @Nullable String keySeparator;

    @Mixin
    private FieldOptions fieldOptions = new FieldOptions();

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

    @Mixin
    private CsvOptions csv = new CsvOptions();

    @Option(names = "--keep-partitions", description = "Send each envelope to the partition it names.")
    private boolean keepPartitions;

    @Mixin
    private ReaderOptions reader = new ReaderOptions();

    @Option(names = "-P", description = "As in kcat: each file is one record, and empty lines are skipped.")
    private boolean likeKcat;

    @Option(names = "-l", description = "As in kcat: with -P, split files into lines after all.")
    private boolean splitFiles;

    private Kind kind = Kind.LINES;
    private Map<String, String> properties = new HashMap<>();

    /** Settles the format. Call it before anything else. */
    void choose(boolean hasFiles, Consumer<String> notices) {
        properties = reader.properties();
        if (named != null) {
            kind = named;
        } else if (likeKcat && hasFiles && !splitFiles) {
            if (keySeparator != null || delimiter != null) {
                throw new UsageException(
                        "with -P each file is one record, as in kcat; add -l to split it with -K or -D");
            }
            notices.accept("with -P each file is one record, as in kcat; add -l to send its lines");
            kind = Kind.FILE;
        }
    }

    Encoding encoding() {
        return Encoding.named(encoding == null ? "UTF-8" : encoding);
    }

    /** Whether records can name their own topic. */
    boolean namesTopics() {
        return kind == Kind.JSONL;
    }

    /** Whether a person can type this format line by line. */
    boolean suitsPrompt() {
        return readsPiecemeal() && delimiter == null;
    }

    /** Whether we can tell where each record ends while the input goes on. */
    boolean readsPiecemeal() {
        return kind != Kind.FILE && !usesPlugin();
    }

    boolean usesPlugin() {
        return reader.plugin() != null;
    }

    boolean isLines() {
        return kind == Kind.LINES;
    }

    boolean isTable() {
        return kind == Kind.CSV || kind == Kind.TSV;
    }

    boolean marksNulls() {
        return csv.marksNulls();
    }

    @Nullable
    ZoneId zone() {
        return fieldOptions.zone();
    }

    /** Whether keys are read as the console producer reads them. */
    boolean parsesKeys() {
        return Boolean.parseBoolean(properties.getOrDefault("parse.key", "").strip());
    }

    /** Whether the input can give a record a key. */
    boolean findsKeys() {
        return keySeparator != null || fieldOptions.findsKeys() || parsesKeys() || kind == Kind.JSONL || usesPlugin();
    }

    /** The reader properties. Those that are taken out of the map before {@link #format} do not reach the format. */
    Map<String, String> readerProperties() {
        return properties;
    }

    Format format(RecordOptions records, @Nullable SchemaRequest schemas, Consumer<String> notices) {
        String topic = records.topic();
        RecordFields fields = fieldOptions.fields(schemas != null, notices);
        refuseUnusedFlags(!properties.isEmpty(), fields);
        String plugin = reader.plugin();
        if (plugin != null) {
            if (topic != null) {
                properties.putIfAbsent("topic", topic);
            }
            return new PluginFormat(plugin, properties);
        }
        return switch (kind) {
            case LINES -> lines(fields, schemas != null && schemas.value() != null, records.hasFallbackKey(), notices);
            case FILE -> new FileFormat();
            case JSON -> new JsonFormat(fields);
            case JSONL -> new EnvelopeFormat(delimiter(), fields, keepPartitions);
            case CSV, TSV -> new CsvFormat(csv.settings(kind == Kind.TSV, encoding()), fields);
        };
    }

    private void refuseUnusedFlags(boolean hasProperties, RecordFields fields) {
        String fieldFlag =
                fields.paths().isEmpty() ? null : fields.paths().get(0).flag();
        onlyWith(keySeparator == null ? null : "-K", Kind.LINES);
        onlyWith(hasProperties ? "--reader-property" : null, Kind.LINES);
        onlyWith(usesPlugin() ? "--line-reader" : null, Kind.LINES);
        onlyWith(fieldFlag, Kind.LINES, Kind.JSON, Kind.JSONL, Kind.CSV, Kind.TSV);
        onlyWith(splitFiles ? "-l" : null, Kind.LINES, Kind.JSON, Kind.JSONL, Kind.CSV, Kind.TSV);
        onlyWith(delimiter == null ? null : "--delimiter", Kind.LINES, Kind.JSONL);
        onlyWith(csv.anyGiven(), Kind.CSV, Kind.TSV);
        onlyWith(keepPartitions ? "--keep-partitions" : null, Kind.JSONL);
        int waysToSplit = (keySeparator != null ? 1 : 0) + (fieldFlag != null ? 1 : 0);
        if (waysToSplit + (hasProperties || usesPlugin() ? 1 : 0) > 1) {
            throw new UsageException("choose one of -K, " + Objects.requireNonNullElse(fieldFlag, "--key-field")
                    + ", and reader properties or --line-reader");
        }
        if (usesPlugin() && delimiter != null) {
            throw new UsageException("--line-reader splits the input itself, so it cannot take --delimiter");
        }
        if (!readsPiecemeal() && encoding != null && !encoding().isBytes()) {
            throw new UsageException("--format file and --line-reader take bytes as they are, so not --encoding");
        }
    }

    /** A null flag is one that was not given. */
    private void onlyWith(@Nullable String flag, Kind... kinds) {
        if (flag != null && !List.of(kinds).contains(kind)) {
            throw new UsageException(flag + " needs --format "
                    + Stream.of(kinds).map(Kind::toString).collect(Collectors.joining(" or ")));
        }
    }

    private Format lines(RecordFields fields, boolean jsonValues, boolean hasFallbackKey, Consumer<String> notices) {
        if (!fields.paths().isEmpty() || (jsonValues && keySeparator == null && properties.isEmpty())) {
            return LinesFormat.ofJson(delimiter(), fields);
        }
        if (keySeparator != null || (likeKcat && properties.isEmpty())) {
            return LinesFormat.likeKcat(
                    delimiter(), keySeparator == null ? null : Escapes.toBytes("-K", keySeparator), hasFallbackKey);
        }
        return LinesFormat.likeConsoleProducer(delimiter(), reader.syntax(properties, notices));
    }

    private byte @Nullable [] delimiter() {
        return delimiter == null ? null : Escapes.toBytes("--delimiter", delimiter);
    }
}
