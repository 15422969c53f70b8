package dev.waybill.cli.spool;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.report.Envelopes;
import dev.waybill.cli.produce.report.SpoolOutcome;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Shell;
import dev.waybill.cli.shell.Text;
import dev.waybill.internal.spool.SpoolFolder;
import java.io.IOException;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code waybill spool export}. */
@Command(
        name = "export",
        header = "Print a spool's records as envelopes, which 'produce --format jsonl' sends.",
        description = "%nIt changes nothing, so the records stay in the spool too.",
        footerHeading = "%nExamples:%n",
        footer = "  waybill spool export --rejected /var/spool/orders > refused.jsonl")
final class ExportCommand extends FolderCommand {
    private static final int CHUNK_CHARS = 1 << 16;

    @Option(
            names = "--rejected",
            description = "Those that are set aside, each with its error, instead of those that wait.")
    private boolean rejected;

    private final StringBuilder chunk = new StringBuilder();

    @Override
    int run(Shell shell, SpoolFolder.Status status) throws IOException {
        Output out = shell.out();
        long damagedBytes = rejected
                ? SpoolFolder.exportSetAside(folder, (record, error) -> print(record, error, out))
                : SpoolFolder.exportWaiting(folder, record -> print(record, null, out));
        flush(out);
        if (damagedBytes > 0) {
            shell.err().error(SpoolOutcome.describeDamage(folder, damagedBytes));
            return ExitStatus.FAILED;
        }
        return ExitStatus.OK;
    }

    private void print(ProducerRecord<byte[], byte[]> record, @Nullable String error, Output out) {
        chunk.append(Text.printable(Envelopes.toJson(Entry.of(0, record), error)))
                .append('\n');
        if (chunk.length() >= CHUNK_CHARS) {
            flush(out);
        }
    }

    /** Someone may discard the records once they are exported, so an export that is not whole must fail. */
    private void flush(Output out) {
        out.printTrusted(chunk.toString());
        chunk.setLength(0);
        if (out.isBroken()) {
            throw new IllegalStateException("the export is incomplete: standard output is closed, or its disk is full");
        }
    }
}
