package dev.waybill.cli;

import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Subcommand;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Prints a script that completes every command and flag. */
@Command(
        name = "completion",
        header = "Print a completion script for bash and zsh.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  source <(waybill completion)",
            "  waybill completion > ~/.local/share/bash-completion/completions/waybill"
        })
final class CompletionCommand extends Subcommand {
    private final Supplier<CommandLine> everyCommand;

    CompletionCommand(Supplier<CommandLine> everyCommand) {
        this.everyCommand = everyCommand;
    }

    @Override
    public int run(Shell shell) {
        shell.out().printTrusted(AutoComplete.bash("waybill", everyCommand.get()));
        return ExitStatus.OK;
    }
}
