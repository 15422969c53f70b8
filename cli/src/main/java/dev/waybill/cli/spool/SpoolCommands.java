package dev.waybill.cli.spool;

import picocli.CommandLine.Command;

/** {@code waybill spool}, which only groups its commands. */
@Command(
        name = "spool",
        header = "Inspect, deliver or empty a spool folder.",
        description = "%nA spool keeps records on disk until Kafka has them.%n"
                + "'produce --spool' makes one, as does the setting waybill.spool.dir.%n",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {StatusCommand.class, DrainCommand.class, ExportCommand.class, DiscardCommand.class},
        footerHeading = "%nExamples:%n",
        footer = {"  waybill spool status /var/spool/orders", "  waybill spool drain -b kafka /var/spool/orders"})
public final class SpoolCommands {}
