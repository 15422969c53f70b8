package dev.waybill.cli.demo;

import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Subcommand;
import dev.waybill.sandbox.Sandbox;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows on real brokers what the spool, acknowledgements and idempotence protect against. */
@Command(
        name = "demo",
        header = "Watch the spool, acks=all and idempotence at work on real brokers.",
        description =
                "%nStops brokers, kills a writer and loses an acknowledgement in a sandbox, and reads back what was"
                        + " stored. It needs no cluster and leaves nothing behind.%n",
        footerHeading = "%nExamples:%n",
        footer = {"  waybill demo", "  waybill demo spool"})
public final class DemoCommand extends Subcommand {
    private enum Scene {
        SPOOL,
        ACKS
    }

    @Parameters(paramLabel = "SCENE", arity = "0..1", description = "spool or acks. Default: both.")
    private @Nullable Scene only;

    @Override
    public int run(Shell shell) throws ExecutionException, InterruptedException, IOException {
        if (only != Scene.ACKS) {
            shell.err().println("Starting a Kafka broker...");
            try (Sandbox kafka = Sandbox.builder().start()) {
                SpoolScene.run(kafka, shell.out());
            }
        }
        if (only != Scene.SPOOL) {
            shell.err().println("Starting three Kafka brokers...");
            try (Sandbox kafka = Sandbox.builder().brokers(3).proxied().start()) {
                new DemoSteps(kafka, shell.out()).run();
            }
        }
        return ExitStatus.OK;
    }

    /** The demo causes failures on purpose, and explains each itself. */
    @Override
    public boolean showsProducerWarnings() {
        return false;
    }
}
