package dev.waybill.cli;

import dev.waybill.cli.check.CheckCommand;
import dev.waybill.cli.demo.DemoCommand;
import dev.waybill.cli.perf.PerfCommand;
import dev.waybill.cli.produce.ProduceCommand;
import dev.waybill.cli.sandbox.SandboxCommand;
import dev.waybill.cli.shell.Subcommand;
import dev.waybill.cli.spool.SpoolCommands;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The table of subcommands. Reading a command's annotations takes tens of milliseconds, so only one is built. */
final class Commands {
    private static final List<String> NAMES =
            List.of("produce", "spool", "check", "perf", "sandbox", "demo", "completion");

    private Commands() {}

    /** A {@link Subcommand}, or a group of them. */
    private static Object create(String name) {
        return switch (name) {
            case "produce" -> new ProduceCommand();
            case "spool" -> new SpoolCommands();
            case "check" -> new CheckCommand();
            case "perf" -> new PerfCommand();
            case "sandbox" -> new SandboxCommand();
            case "demo" -> new DemoCommand();
            case "completion" -> new CompletionCommand(() -> parserOf(NAMES));
            default -> throw new IllegalArgumentException(name);
        };
    }

    /** kcat's {@code -P} stands for {@code produce}, so that one of its command lines needs only another first word. */
    static String[] withImpliedCommand(String[] args) {
        if (args.length == 0 || !args[0].startsWith("-") || !List.of(args).contains("-P")) {
            return args;
        }
        return Stream.concat(Stream.of("produce"), Stream.of(args)).toArray(String[]::new);
    }

    /** A parser that knows the subcommand that {@code args} name, or all of them if they name none. */
    static CommandLine parserFor(String[] args) {
        return parserOf(args.length > 0 && NAMES.contains(args[0]) ? List.of(args[0]) : NAMES);
    }

    private static CommandLine parserOf(List<String> names) {
        CommandSpec root = CommandSpec.create().name("waybill").mixinStandardHelpOptions(true);
        root.usageMessage()
                .description("Puts data into Apache Kafka, and tells the truth about every record.")
                .synopsisSubcommandLabel("COMMAND")
                .footer("%nSee 'waybill COMMAND --help' for a command's flags and examples.");
        CommandLine parser = new CommandLine(root);
        for (String name : names) {
            parser.addSubcommand(name, create(name));
        }
        return parser.setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30);
    }
}
