package dev.waybill.cli.produce;

import dev.waybill.cli.client.ProducerSettings;
import dev.waybill.cli.client.UnusedSettings;
import dev.waybill.cli.options.ClientSettings;
import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.produce.format.Format;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.format.Overrides;
import dev.waybill.cli.produce.format.ReadContext;
import dev.waybill.cli.produce.input.Encoding;
import dev.waybill.cli.produce.input.InputDigest;
import dev.waybill.cli.produce.input.Source;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.produce.report.Summary;
import dev.waybill.cli.schema.SchemaRequest;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Subcommand;
import dev.waybill.cli.shell.UsageException;
import dev.waybill.internal.spool.SpoolFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill produce}: checks its flags, runs a {@link Load} and prints the summary. */
@Command(
        name = "produce",
        header = "Send files or standard input to a topic.",
        description = "%nEnds with 'N written, N not written, N unknown', and the cause of each failure.%n",
        footerHeading = "%nExamples:%n",
        footer = {
            "  waybill produce --sandbox -t prices -K '\\t' examples/prices.tsv",
            "  waybill produce -b kafka -t items --format csv --key-field sku --resume items \\",
            "      --schema-registry http://registry:8081 --value-schema latest items.csv",
            "  waybill produce -b kafka -t orders --format json --key-field /customer/id orders.json",
            "  waybill produce -b kafka -t logs --follow --resume app-log app.log",
            "  waybill produce -b kafka -t events --resume march --rejects bad.jsonl events.gz",
            "",
            "Exit status: 0 all written, 1 some not written, 2 wrong usage, 3 some unknown,",
            "4 some still in the spool, 130 or 143 interrupted."
        })
public final class ProduceCommand extends Subcommand {
    private static final Path STANDARD_INPUT = Path.of("-");

    @Parameters(
            paramLabel = "FILE",
            description = "Files to send, compressed ones too. Default, or '-': standard input.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--follow", description = "Keep reading the file as it grows, through rotation and truncation.")
    private boolean follow;

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private RecordOptions records = new RecordOptions();

    @Mixin
    private FormatOptions formats = new FormatOptions();

    @Mixin
    private SchemaOptions schemaOptions = new SchemaOptions();

    @Mixin
    private SendOptions sending = new SendOptions();

    @Mixin
    private TuningOptions tuning = new TuningOptions();

    @Override
    public int run(Shell shell) throws IOException {
        formats.choose(!files.isEmpty(), shell.err()::warning);
        ClientSettings given = cluster.read(shell.environment(), !sending.sandbox);
        Map<String, String> settings = settings(given);
        SchemaRequest schemas = schemaOptions.request(given, settings, formats, records, sending.dryRun);
        UnusedSettings.refuse(settings, given, shell.err()::warning);
        if (follow && isUsedSpool(ProducerSettings.spool(settings))) {
            shell.err()
                    .warning(
                            "--follow reads from the start of the file, so lines that an earlier run took from it are sent again");
        }
        Summary summary = load(shell, settings, schemas);
        if (sending.json) {
            summary.printJson(shell.out());
        } else {
            summary.print(shell.out());
        }
        return shell.interrupts().exitStatus(summary.exitStatus());
    }

    private static boolean isUsedSpool(@Nullable Path folder) {
        if (folder == null) {
            return false;
        }
        try {
            SpoolFolder.checkIsSpool(folder);
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    private Map<String, String> settings(ClientSettings given) {
        Map<String, String> settings = given.producer();
        // Brokers' quotas and dashboards know the tool that this replaces by that name.
        settings.putIfAbsent("client.id", "console-producer");
        // Starting JMX would be a sixth of a short run.
        settings.putIfAbsent("metric.reporters", "");
        tuning.applyTo(settings);
        sending.applyTo(settings, records.topic());
        if (follow && settings.containsKey(SendOptions.TRANSACTIONAL_ID) && !isResumable()) {
            throw new UsageException("--follow never ends, so --atomic would never commit; use --resume");
        }
        boolean hasServers = !settings.getOrDefault(ClusterOptions.SERVERS, "").isBlank();
        if (sending.sandbox && hasServers) {
            throw new UsageException("choose between --sandbox and --bootstrap-server");
        }
        if (!sending.sandbox && !sending.dryRun && !hasServers) {
            throw new UsageException("name a cluster with --bootstrap-server HOST:PORT, or try it out with --sandbox");
        }
        if (records.topic() == null && !formats.namesTopics() && !sending.dryRun) {
            throw new UsageException("name a topic with --topic");
        }
        return settings;
    }

    private Summary load(Shell shell, Map<String, String> settings, @Nullable SchemaRequest schemas)
            throws IOException {
        Format format = formats.format(records, schemas, shell.err()::warning);
        Overrides overrides = records.overrides(!sending.dryRun);
        boolean prompting = files.isEmpty() && shell.inIsTerminal() && formats.suitsPrompt();
        ReadContext context = new ReadContext(
                prompting ? Encoding.named("UTF-8") : formats.encoding(),
                ProducerSettings.maxRecordSize(settings),
                sending.rejects != null,
                isResumable() ? new InputDigest() : null,
                prompting,
                shell.err()::warning);
        Stop stop = new Stop();
        try (InputStream prompt = prompting ? Prompt.open(shell.interrupts()) : null;
                Input input =
                        new Input(sources(prompt == null ? shell.in() : prompt), format, context, overrides, stop)) {
            Load.Reading reading = new Load.Reading(input, stop, context.digest(), prompting);
            return new Load(shell, sending, records, settings, reading).run(schemas);
        }
    }

    private boolean isResumable() {
        boolean resumable = sending.resume(records.topic()) != null;
        if (resumable && formats.usesPlugin()) {
            throw new UsageException("--resume cannot tell how far a --line-reader has read");
        }
        return resumable;
    }

    private List<Source> sources(InputStream standardInput) throws IOException {
        if (follow) {
            return List.of(followed());
        }
        List<Source> sources = new ArrayList<>();
        for (Path file : files.isEmpty() ? List.of(STANDARD_INPUT) : files) {
            boolean standard = file.equals(STANDARD_INPUT);
            sources.add(standard ? Source.standardInput(standardInput) : Source.file(file));
            refuseAsRejects(standard ? Path.of("/dev/stdin") : file);
        }
        return sources;
    }

    private Source followed() throws IOException {
        if (files.size() != 1 || files.contains(STANDARD_INPUT)) {
            throw new UsageException(
                    "--follow takes the name of one file; a pipe is read for as long as it is open anyway");
        }
        if (!formats.readsPiecemeal()) {
            throw new UsageException("--follow cannot be combined with --format file or --line-reader");
        }
        refuseAsRejects(files.get(0));
        return Source.followed(files.get(0));
    }

    private void refuseAsRejects(Path input) throws IOException {
        Path rejects = sending.rejects;
        if (rejects != null
                && Files.isRegularFile(rejects)
                && Files.exists(input)
                && Files.isSameFile(rejects, input)) {
            throw new UsageException("--rejects would overwrite the input, " + rejects + "; name another file");
        }
    }
}
