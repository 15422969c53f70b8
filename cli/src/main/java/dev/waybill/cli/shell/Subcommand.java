package dev.waybill.cli.shell;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One verb of {@code waybill}, with the flags that all of them take. */
@Command(sortOptions = false, abbreviateSynopsis = true, optionListHeading = "%nFlags:%n")
public abstract class Subcommand {
    @Option(
            names = {"-v", "--verbose"},
            order = 1000,
            description = "Show the client's log and stack traces.")
    private boolean[] verbose = {};

    @Option(
            names = {"-h", "--help"},
            order = 1001,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            order = 1002,
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    /**
     * Does the work, after the flags have been parsed into this object.
     *
     * @return an {@link ExitStatus}
     * @throws UsageException for exit status 2; any other exception is shown as one line and gives status 1
     */
    public abstract int run(Shell shell) throws Exception;

    /** Whether the user asked for logs and stack traces. */
    public final boolean verbose() {
        return verbose.length > 0;
    }

    /** Whether the producer's warnings are shown without {@code --verbose}. */
    public boolean showsProducerWarnings() {
        return true;
    }
}
