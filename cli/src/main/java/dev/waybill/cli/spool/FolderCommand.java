package dev.waybill.cli.spool;

import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Subcommand;
import dev.waybill.cli.shell.UsageException;
import dev.waybill.internal.spool.SpoolFolder;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command that works on a spool which exists already. */
abstract class FolderCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "The spool's folder.")
    Path folder = Path.of("");

    @Override
    public final int run(Shell shell) throws IOException, InterruptedException {
        SpoolFolder.Status status;
        try {
            status = SpoolFolder.status(folder);
        } catch (IOException e) {
            throw new UsageException("cannot use the spool in " + folder, e);
        }
        return run(shell, status);
    }

    /** Does the work, given what the folder held a moment ago. */
    abstract int run(Shell shell, SpoolFolder.Status status) throws IOException, InterruptedException;

    /** For a command that changes the spool. The lock decides; this only says so before anything else is done. */
    final void refuseIfOwned(SpoolFolder.Status status) {
        if (status.owner().isPresent()) {
            throw new UsageException("the spool in " + folder + " is in use by process "
                    + status.owner().getAsLong() + "; stop that first");
        }
    }

    static String records(long count) {
        return count + (count == 1 ? " record" : " records");
    }
}
