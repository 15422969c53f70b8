package dev.waybill.cli.produce.report;

import dev.waybill.cli.produce.format.Entry;
import dev.waybill.cli.produce.input.Stop;
import dev.waybill.cli.shell.Text;
import dev.waybill.delivery.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts each line once, under its verdict, and has the failed ones saved. Safe for several threads. */
public final class OutcomeCounter {
    /** Causes can quote the data, so their number needs a bound. */
    private static final int MOST_CAUSES = 20;

    private final Stop stop;
    private final boolean failFast;
    private final Map<String, Count> causes = new HashMap<>();
    private final List<String> errors = new ArrayList<>();
    private @Nullable Rejects rejects;
    private boolean rejectsLost;
    private long written;
    private long writtenEarlier;
    private long notWritten;
    private long unknown;
    private final Map<Rejects.Saved, Long> saved = new EnumMap<>(Rejects.Saved.class);

    /**
     * The failures of one kind.
     *
     * @param cause that of the earliest line
     * @param firstId the id of that line
     */
    public record Count(Cause cause, long records, long firstId) {
        Count plus(Count other) {
            Count first = firstId <= other.firstId ? this : other;
            return new Count(first.cause, records + other.records, first.firstId);
        }
    }

    /**
     * The counts at one moment.
     *
     * @param writtenEarlier how many of {@code written} were the work of earlier runs
     * @param saved how many records went to the rejects file, in each form
     * @param causes in the order of their first lines
     * @param errors what went wrong apart from any one line
     */
    public record Totals(
            long written,
            long writtenEarlier,
            long notWritten,
            long unknown,
            Map<Rejects.Saved, Long> saved,
            List<Count> causes,
            List<String> errors) {}

    /** With {@code failFast}, the first rejected line halts the load. */
    public OutcomeCounter(Stop stop, boolean failFast) {
        this.stop = stop;
        this.failFast = failFast;
    }

    /** Has each rejected line saved from now on. */
    public synchronized void saveTo(Rejects file) {
        rejects = file;
    }

    /** Lets the rejects file replace an earlier one, once the load can no longer turn out to be a usage error. */
    public synchronized void startRejects() {
        if (rejects != null) {
            try {
                rejects.start();
            } catch (IOException e) {
                giveUpSaving(rejects, e);
            }
        }
    }

    /** Counts records that are in the log for good. */
    public synchronized void written(long count) {
        written += count;
    }

    /** Counts records that an earlier run of the same load wrote. */
    public synchronized void writtenEarlier(long count) {
        written += count;
        writtenEarlier += count;
    }

    /** Counts one line as failed, and saves it. */
    public synchronized void reject(Entry entry, Cause cause) {
        failed(entry.rows, entry.id, cause);
        if (failFast) {
            stop.halt("a line failed, and --fail-fast was given");
        }
        if (rejects != null) {
            try {
                saved.merge(rejects.add(entry, cause), entry.rows, Long::sum);
            } catch (IOException e) {
                giveUpSaving(rejects, e);
            }
        }
    }

    /** Counts lines as failed without saving them, for lines that are to be sent again from the input. */
    public synchronized void failed(long count, long firstId, Cause cause) {
        if (count == 0) {
            return;
        }
        if (cause.outcome() == Outcome.UNKNOWN) {
            unknown += count;
        } else {
            notWritten += count;
        }
        boolean listed = causes.size() < MOST_CAUSES || causes.containsKey(cause.kind());
        Cause shown =
                listed ? cause : new Cause(cause.outcome(), cause.outcome().name(), "other causes");
        causes.merge(shown.kind(), new Count(shown, count, firstId), Count::plus);
    }

    /** Puts the rejects on disk. Returns false if any could not be saved. */
    public synchronized boolean syncRejects() {
        if (rejects != null) {
            try {
                rejects.sync();
            } catch (IOException e) {
                giveUpSaving(rejects, e);
            }
        }
        return !rejectsLost;
    }

    private void giveUpSaving(Rejects file, IOException problem) {
        rejects = null;
        rejectsLost = true;
        error("cannot write the rejects file " + file.path() + ": " + Text.describe(problem));
        stop.halt("rejects can no longer be saved");
    }

    /** Notes something that makes the run a failure even if every counted line was written. */
    public synchronized void error(String words) {
        errors.add(words);
    }

    /** The state now. */
    public synchronized Totals totals() {
        List<Count> ordered = new ArrayList<>(causes.values());
        ordered.sort(Comparator.comparingLong(Count::firstId));
        return new Totals(
                written, writtenEarlier, notWritten, unknown, new EnumMap<>(saved), ordered, List.copyOf(errors));
    }
}
