package dev.waybill.cli.produce.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.shell.ExitStatus;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Style;
import dev.waybill.delivery.Outcome;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a load ended, for a person or for a script.
 *
 * @param unread where and why reading stopped, if that was before the end
 * @param rejects the file that failed lines were saved in
 * @param spool what became of the spool's records, which {@code totals} counts already
 */
public record Summary(
        OutcomeCounter.Totals totals,
        Confirmation confirmation,
        Duration elapsed,
        @Nullable Unread unread,
        @Nullable Path rejects,
        @Nullable SpoolOutcome spool,
        Input input) {

    /** What "written" is worth. */
    public enum Confirmation {
        /** A broker acknowledged each record. */
        ACKNOWLEDGED,
        /** Sent with {@code acks=0}. */
        UNCONFIRMED,
        /** Nothing was sent. */
        DRY_RUN
    }

    /** The first line that was not read, and why, in words that follow "because". */
    public record Unread(long id, String reason) {}

    /** The {@link ExitStatus} that the counts call for. */
    public int exitStatus() {
        if (totals.unknown() > 0) {
            return ExitStatus.UNKNOWN;
        }
        boolean whole =
                totals.notWritten() == 0 && unread == null && totals.errors().isEmpty();
        if (!whole) {
            return ExitStatus.FAILED;
        }
        return spool == null ? ExitStatus.OK : spool.exitStatus();
    }

    /** Prints the counts on one line, and below it whatever explains them. */
    public void print(Output out) {
        out.printTrusted(out.paint(styleOf(exitStatus()), counts()) + out.paint(Style.FAINT, timing()) + "\n");
        if (totals.writtenEarlier() > 0) {
            out.println("  earlier runs wrote " + totals.writtenEarlier() + " of them, and this run " + writtenNow());
        }
        for (OutcomeCounter.Count count : totals.causes()) {
            out.println("  " + describe(count, input));
        }
        totals.errors().forEach(error -> out.println("  " + error));
        if (unread != null) {
            out.println("  reading stopped at " + input.place(unread.id) + " because " + unread.reason
                    + "; any more input is unread");
        }
        totals.saved().forEach((form, count) -> out.println("  " + count + " " + advice(form)));
        if (spool != null) {
            spool.explain(out);
        }
    }

    /** The colour of the counts. */
    public static Style styleOf(int exitStatus) {
        return switch (exitStatus) {
            case ExitStatus.OK -> Style.GOOD;
            case ExitStatus.ON_DISK -> Style.WARNING;
            default -> Style.BAD;
        };
    }

    private String advice(Rejects.Saved form) {
        String encoded = input.isEncoded() ? "; they are encoded already, so leave out the schema flags then" : "";
        return switch (form) {
            case RECORD ->
                "saved in " + rejects + ", which --format jsonl can send again" + encoded
                        + (totals.unknown() > 0 ? "; that can duplicate those whose outcome is UNKNOWN" : "");
            case OVERSIZED ->
                "saved in " + rejects + " but too large to send again, until max.request.size and the"
                        + " topic's max.message.bytes allow it" + encoded;
            case RAW -> "kept in " + rejects + " as unparsed text, under raw_base64; decode and mend it to send it";
            case NUMBER_ONLY ->
                "too large to keep, so " + rejects + " has only the line number; take it from the input";
        };
    }

    /** One cause, with its count and first line. */
    public static String describe(OutcomeCounter.Count count, Input input) {
        return count.records()
                + (count.cause().outcome() == Outcome.UNKNOWN ? " in doubt" : " failed")
                + (count.records() == 1 ? ", at " : ", first at ")
                + input.place(count.firstId()) + ": " + count.cause().words();
    }

    private String counts() {
        if (confirmation == Confirmation.DRY_RUN) {
            return "dry run: " + totals.written() + " would be sent, " + totals.notWritten() + " would not";
        }
        return totals.written() + " written, " + totals.notWritten() + " not written, " + totals.unknown() + " unknown"
                + (spool == null ? "" : ", " + spool.onDisk() + " still on disk");
    }

    private String timing() {
        if (confirmation == Confirmation.DRY_RUN) {
            return "";
        }
        long hundredths = elapsed.toMillis() / 10;
        return " in " + hundredths / 100 + "." + hundredths / 10 % 10 + hundredths % 10 + " s (" + rate()
                + " records/s)" + (confirmation == Confirmation.UNCONFIRMED ? ", unconfirmed: acks=0" : "");
    }

    private long writtenNow() {
        return totals.written() - totals.writtenEarlier();
    }

    private long rate() {
        return Math.round(writtenNow() * 1e9 / Math.max(1, elapsed.toNanos()));
    }

    /** Prints the same as one JSON object. */
    public void printJson(Output out) throws IOException {
        out.println(Json.of(this));
    }

    /** Apart, so that Jackson is loaded only for {@code --json}. */
    private static final class Json {
        static String of(Summary summary) throws IOException {
            StringWriter text = new StringWriter();
            try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
                json.writeStartObject();
                writeCounts(summary, json);
                writeExplanations(summary, json);
                json.writeEndObject();
            }
            return text.toString();
        }

        private static void writeCounts(Summary summary, JsonGenerator json) throws IOException {
            OutcomeCounter.Totals totals = summary.totals;
            boolean dryRun = summary.confirmation == Confirmation.DRY_RUN;
            json.writeNumberField("written", dryRun ? 0 : totals.written());
            json.writeNumberField("not_written", totals.notWritten());
            json.writeNumberField("unknown", totals.unknown());
            if (dryRun) {
                json.writeNumberField("would_send", totals.written());
            } else {
                json.writeNumberField("written_earlier", totals.writtenEarlier());
                json.writeBooleanField("unconfirmed", summary.confirmation == Confirmation.UNCONFIRMED);
                json.writeNumberField("seconds", summary.elapsed.toMillis() / 1000.0);
                json.writeNumberField("records_per_second", summary.rate());
            }
            if (summary.spool != null) {
                summary.spool.writeTo(json);
            }
        }

        private static void writeExplanations(Summary summary, JsonGenerator json) throws IOException {
            json.writeArrayFieldStart("causes");
            for (OutcomeCounter.Count count : summary.totals.causes()) {
                json.writeStartObject();
                json.writeNumberField("count", count.records());
                json.writeStringField("outcome", count.cause().outcome().name());
                writePlace(count.firstId(), summary.input, json);
                json.writeStringField("error", count.cause().words());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeArrayFieldStart("errors");
            for (String error : summary.totals.errors()) {
                json.writeString(error);
            }
            json.writeEndArray();
            Unread unread = summary.unread;
            if (unread != null) {
                json.writeObjectFieldStart("unread");
                writePlace(unread.id, summary.input, json);
                json.writeStringField("reason", unread.reason);
                json.writeEndObject();
            }
        }

        private static void writePlace(long id, Input input, JsonGenerator json) throws IOException {
            json.writeStringField("file", input.sourceName(id));
            json.writeNumberField("line", Input.line(id));
        }
    }
}
