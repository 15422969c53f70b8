package dev.waybill.cli;

import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Logging;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Subcommand;
import dev.waybill.cli.shell.Text;
import dev.waybill.cli.shell.UsageException;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code waybill}. */
public final class Main {
    private final Shell shell;

    private Main(Shell shell) {
        this.shell = shell;
    }

    /** Runs a command as this process and exits with its status. */
    public static void main(String[] args) {
        // Each spares picocli a search for classes that no flag here uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.setProperty("picocli.disable.closures", "true");
        System.exit(new Main(Shell.ofProcess()).execute(args, true));
    }

    /** Runs a command inside this process, leaving its logging as it is, and returns the exit status. */
    public static int run(Shell shell, String... args) {
        return new Main(shell).execute(args, false);
    }

    private int execute(String[] given, boolean ownsProcess) {
        String[] args = Commands.withImpliedCommand(given);
        ParseResult parsed;
        try {
            parsed = Commands.parserFor(args).setExpandAtFiles(false).parseArgs(args);
        } catch (ParameterException e) {
            return explain(e, args);
        }
        ParseResult last = parsed;
        while (last.hasSubcommand()) {
            last = last.subcommand();
        }
        if (last.isVersionHelpRequested()) {
            shell.out().println("waybill " + Version.current());
            return ExitStatus.OK;
        }
        if (last.isUsageHelpRequested() || !(last.commandSpec().userObject() instanceof Subcommand command)) {
            Ansi ansi = shell.out().hasColour() ? Ansi.ON : Ansi.OFF;
            shell.out().printTrusted(last.commandSpec().commandLine().getUsageMessage(ansi));
            return last.isUsageHelpRequested() ? ExitStatus.OK : ExitStatus.USAGE;
        }
        if (ownsProcess) {
            Logging.sendTo(shell.err(), command.verbose(), command.showsProducerWarnings());
        }
        return run(command);
    }

    private int run(Subcommand command) {
        try {
            return command.run(shell);
        } catch (UsageException e) {
            report(e, command.verbose());
            return ExitStatus.USAGE;
        } catch (Exception e) {
            report(e, command.verbose());
            return ExitStatus.FAILED;
        }
    }

    private int explain(ParameterException problem, String[] args) {
        CommandLine command = problem.getCommandLine();
        String message = String.valueOf(problem.getMessage());
        for (String arg : args) {
            message = message.replace(arg, Text.withoutValue(arg));
        }
        shell.err().error(message);
        if (problem instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            shell.err().println("Did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?");
        }
        shell.err().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitStatus.USAGE;
    }

    private void report(Exception problem, boolean verbose) {
        shell.err().error(Text.describe(problem));
        if (verbose) {
            StringWriter trace = new StringWriter();
            problem.printStackTrace(new PrintWriter(trace));
            trace.toString().lines().forEach(line -> shell.err().println(line.replace("\t", "    ")));
        }
    }
}
