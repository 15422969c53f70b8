package dev.waybill.cli.demo;

import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Subcommand;
import dev.waybill.sandbox.Sandbox;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;

/** Shows on three real brokers what acknowledgements and idempotence protect against. */
@Command(
        name = "demo",
        header = "Watch acks=all and idempotence at work on three real brokers.",
        description = "%nStops brokers and loses an acknowledgement in a sandbox, and reads back what was stored after"
                + " each step. It needs no cluster and leaves nothing behind.",
        footerHeading = "%nExamples:%n",
        footer = "  waybill demo")
public final class DemoCommand extends Subcommand {
    @Override
    public int run(Shell shell) throws ExecutionException, InterruptedException {
        shell.err().println("Starting three Kafka brokers...");
        try (Sandbox kafka = Sandbox.builder().brokers(3).proxied().start()) {
            new DemoSteps(kafka, shell.out()).run();
        }
        return ExitStatus.OK;
    }

    /** The demo causes failures on purpose, and explains each itself. */
    @Override
    public boolean showsProducerWarnings() {
        return false;
    }
}
