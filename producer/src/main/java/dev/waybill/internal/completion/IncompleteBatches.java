package dev.waybill.internal.completion;

import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.Outcome;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.IntrusiveList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows every record that is not finished, and counts the verdicts. Thread-safe; it is locked per batch. */
public final class IncompleteBatches {
    private final Clock clock;
    private final CallbackExecutor callbacks;
    private final ProducerListener listener;
    private final IntrusiveList<Incomplete> unfinished = new IntrusiveList<>();
    private int undecidedEntries;
    private long written;
    private long notWritten;
    private long unknown;
    private FlushReport lastTotals = new FlushReport(0, 0, 0, 0);

    public IncompleteBatches(Clock clock, CallbackExecutor callbacks, ProducerListener listener) {
        this.clock = clock;
        this.callbacks = callbacks;
        this.listener = listener;
    }

    public Clock clock() {
        return clock;
    }

    public CallbackExecutor callbacks() {
        return callbacks;
    }

    /** Enters records. The entry must later be {@link #decided} and then {@link #finished}, once each. */
    public synchronized void open(Incomplete entry) {
        unfinished.add(entry.place());
        undecidedEntries++;
    }

    /** Notes that an entry needs no more verdicts. */
    public synchronized void decided() {
        undecidedEntries--;
    }

    public synchronized void finished(Incomplete entry) {
        unfinished.remove(entry.place());
    }

    /** Counts verdicts. A null outcome is success. */
    public synchronized void count(String topic, int records, @Nullable Outcome outcome) {
        listener.recordsDecided(records, outcome);
        if (outcome == null) {
            written += records;
            return;
        }
        if (outcome == Outcome.UNKNOWN) {
            unknown += records;
        } else {
            notWritten += records;
        }
        listener.recordsFailed(topic, records);
    }

    /** Whether every accepted record has its verdict. */
    public synchronized boolean isAllDecided() {
        return undecidedEntries == 0;
    }

    /** What is unfinished now. A flush waits for exactly this. */
    public synchronized List<Incomplete> unfinished() {
        return unfinished.members();
    }

    /** The counts since the producer was made. */
    public synchronized FlushReport totals() {
        return new FlushReport(written, notWritten, unknown, unfinished.sum(Incomplete::undecided));
    }

    /** The counts since the previous report. */
    public synchronized FlushReport report() {
        FlushReport before = lastTotals;
        lastTotals = totals();
        return new FlushReport(
                written - before.written(),
                notWritten - before.notWritten(),
                unknown - before.unknown(),
                lastTotals.pending());
    }
}
