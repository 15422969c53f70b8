package dev.waybill.cli.produce.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What became of a spool's records during one run, those that earlier runs left there included.
 *
 * @param inherited the records that were waiting when the run began
 * @param setAside those that were refused for good in this run
 * @param setAsideEarlier those that were set aside before it, and are still kept
 * @param lost those that damage has made unreadable
 * @param onDisk those that still wait
 * @param waitingFor what holds them up, if that is known
 */
public record SpoolOutcome(
        Path folder,
        long inherited,
        long delivered,
        long possiblyDuplicated,
        long setAside,
        long setAsideEarlier,
        long lost,
        long damagedBytes,
        long onDisk,
        Optional<String> waitingFor) {

    /** A load counts a record as written once it is on disk. This gives the totals in which that means "in Kafka". */
    public OutcomeCounter.Totals applyTo(OutcomeCounter.Totals load) {
        return new OutcomeCounter.Totals(
                delivered,
                0,
                load.notWritten() + setAside,
                load.unknown() + lost,
                load.saved(),
                load.causes(),
                load.errors());
    }

    /** The {@link ExitStatus} of a run in which nothing else went wrong. */
    public int exitStatus() {
        if (lost > 0) {
            return ExitStatus.UNKNOWN;
        } else if (setAside > 0 || damagedBytes > 0) {
            return ExitStatus.FAILED;
        }
        return onDisk > 0 ? ExitStatus.ON_DISK : ExitStatus.OK;
    }

    /** Prints the lines that go below the counts. */
    public void explain(Output out) {
        if (inherited > 0) {
            out.println("  the counts include " + inherited + " that earlier runs left in the spool");
        }
        if (onDisk > 0) {
            out.println("  " + onDisk + " safe in " + folder
                    + waitingFor.map(reason -> ", waiting for " + reason).orElse(""));
            out.println("  the next run on that folder delivers them, and so does 'waybill spool drain'");
        }
        String export = "'waybill spool export --rejected " + folder + "'";
        if (setAside > 0) {
            out.println("  " + setAside + " refused for good and set aside; " + export + " shows each with its error");
        }
        if (setAsideEarlier > 0) {
            out.println("  " + setAsideEarlier + " set aside by earlier runs, and not counted here; see " + export);
        }
        if (possiblyDuplicated > 0) {
            out.println("  " + possiblyDuplicated
                    + " possibly duplicated: sent again without proof that Kafka lacked them");
        }
        if (damagedBytes > 0 || lost > 0) {
            out.println("  " + describeDamage(folder, damagedBytes));
        }
    }

    /** Words for a spool that has lost records. */
    public static String describeDamage(Path folder, long bytes) {
        return bytes + " bytes of the spool are damaged, and the records in them cannot be read; this is reported"
                + " until the spool has been drained and the .damaged files in " + folder + " are deleted";
    }

    /** Adds the members that only a run with a spool has to a summary. */
    public void writeTo(JsonGenerator json) throws IOException {
        json.writeNumberField("on_disk", onDisk);
        json.writeNumberField("spooled_earlier", inherited);
        json.writeNumberField("set_aside", setAside);
        json.writeNumberField("possibly_duplicated", possiblyDuplicated);
        json.writeNumberField("damaged_bytes", damagedBytes);
        if (waitingFor.isPresent()) {
            json.writeStringField("waiting_for", waitingFor.get());
        }
    }
}
