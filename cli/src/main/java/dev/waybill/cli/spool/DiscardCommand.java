package dev.waybill.cli.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.UsageException;
import dev.waybill.delivery.SpoolStatus;
import dev.waybill.internal.spool.SpoolFolder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code waybill spool discard}. */
@Command(
        name = "discard",
        header = "Remove the records that are set aside, or all those of one topic.",
        description =
                "%nIt says how many and asks first. They cannot be brought back: 'waybill spool export' makes a copy.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  waybill spool discard --rejected /var/spool/orders",
            "  waybill spool discard --topic ordres --yes /var/spool/orders"
        })
final class DiscardCommand extends FolderCommand {
    @Option(names = "--rejected", description = "Only those that are set aside. It is implied without --topic.")
    private boolean rejected;

    @Option(
            names = {"-t", "--topic"},
            paramLabel = "TOPIC",
            description = "This topic's records, waiting or set aside.")
    private @Nullable String topic;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask.")
    private boolean yes;

    @Override
    int run(Shell shell, SpoolFolder.Status status) throws IOException {
        refuseIfOwned(status);
        List<SpoolStatus.Topic> chosen = status.spool().topics().stream()
                .filter(held -> topic == null || held.name().equals(topic))
                .toList();
        String waitingOf = rejected ? null : topic;
        long waiting = waitingOf == null
                ? 0
                : chosen.stream().mapToLong(SpoolStatus.Topic::records).sum();
        long setAside = chosen.stream().mapToLong(SpoolStatus.Topic::setAside).sum();
        if (waiting + setAside == 0) {
            shell.out()
                    .println("Nothing to discard: no record" + ofTopic() + " is "
                            + (waitingOf == null ? "set aside" : "in the spool"));
            return ExitStatus.OK;
        }
        if (!yes && !confirm(describe(waiting, setAside), shell)) {
            shell.out().println("Nothing was discarded");
            return ExitStatus.FAILED;
        }
        long removedWaiting = waitingOf == null ? 0 : SpoolFolder.discardWaiting(folder, waitingOf);
        shell.out().println("Discarded " + describe(removedWaiting, SpoolFolder.discardSetAside(folder, topic)));
        return ExitStatus.OK;
    }

    private String describe(long waiting, long setAside) {
        return records(waiting + setAside) + ofTopic() + " (" + waiting + " waiting, " + setAside + " set aside)";
    }

    private String ofTopic() {
        return topic == null ? "" : " of topic " + topic;
    }

    private static boolean confirm(String what, Shell shell) throws IOException {
        if (!shell.inIsTerminal()) {
            throw new UsageException("this would discard " + what + " for good; add --yes to do so");
        }
        shell.err().println("Discard " + what + " for good? [y/N]");
        String answer = new BufferedReader(new InputStreamReader(shell.in(), UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }
}
