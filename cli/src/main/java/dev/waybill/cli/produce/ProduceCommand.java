package dev.waybill.cli.produce;

import dev.waybill.cli.options.ClusterOptions;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Subcommand;
import dev.waybill.cli.shell.UsageException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Reads files or standard input and sends each record. */
@Command(name = "produce", header = "Send files or standard input to a topic.")
public final class ProduceCommand extends Subcommand {
    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Override
    public int run(Shell shell) {
        ClusterOptions.requireServers(cluster.settings());
        throw new UsageException("produce is not built yet");
    }
}
