package dev.waybill.internal.completion;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.waybill.delivery.FlushReport;
import dev.waybill.delivery.Outcome;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.support.Clock;
import dev.waybill.internal.support.Nanos;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.common.KafkaException;

/**
 * Knows every record that is not finished, and counts the verdicts. Thread-safe. Only the methods that walk the entries
 * wait for the lock, and the engine calls none of those while it lives.
 */
public final class IncompleteBatches {
    /** Finished entries are removed together, once they are this many more than the others. */
    private static final int SWEEP_MARGIN = 32;

    /** How many milliseconds a dead engine gives senders that are in the middle of an append. */
    private static final int ABANDON_ROUNDS = 1000;

    /** The threads that are inside {@code get} on a record's future. */
    final AtomicInteger waiters = new AtomicInteger();

    private final Clock clock;
    private final CallbackExecutor callbacks;
    private final ProducerListener listener;
    private final FailureLog failureLog;

    private final Queue<Incomplete> entries = new ConcurrentLinkedQueue<>();
    private final AtomicInteger undecidedEntries = new AtomicInteger();
    private final AtomicInteger unfinishedEntries = new AtomicInteger();
    private final AtomicInteger finishedSinceSweep = new AtomicInteger();

    private final AtomicLong written = new AtomicLong();
    private final AtomicLong notWritten = new AtomicLong();
    private final AtomicLong unknown = new AtomicLong();
    private final AtomicLong neverAccepted = new AtomicLong();

    private final ReentrantLock lock = new ReentrantLock();

    @GuardedBy("lock")
    private long sweptRecords;

    @GuardedBy("lock")
    private FlushReport lastTotals = new FlushReport(0, 0, 0, 0);

    public IncompleteBatches(
            Clock clock, CallbackExecutor callbacks, ProducerListener listener, FailureLog failureLog) {
        this.clock = clock;
        this.callbacks = callbacks;
        this.listener = listener;
        this.failureLog = failureLog;
    }

    public Clock clock() {
        return clock;
    }

    public CallbackExecutor callbacks() {
        return callbacks;
    }

    /** Announces an entry that may be about to be {@linkplain #add added}. {@link #decided} must follow in any case. */
    public void expect() {
        undecidedEntries.incrementAndGet();
    }

    /** Adds an entry that was expected. {@link #finished} must follow. */
    public void add(Incomplete entry) {
        unfinishedEntries.incrementAndGet();
        entries.add(entry);
    }

    /** Notes that an entry needs no more verdicts. */
    public void decided() {
        undecidedEntries.decrementAndGet();
    }

    /** Notes that an entry has reported its records, or passed them on. */
    public void finished() {
        int unfinished = unfinishedEntries.decrementAndGet();
        if (finishedSinceSweep.incrementAndGet() > unfinished + SWEEP_MARGIN) {
            sweep();
        }
    }

    /** Removes the finished entries, unless another thread is walking them. */
    public void sweep() {
        if (!lock.tryLock()) {
            return;
        }
        try {
            int kept = 0;
            for (Iterator<Incomplete> each = entries.iterator(); each.hasNext(); ) {
                Incomplete entry = each.next();
                if (entry.isFinished()) {
                    sweptRecords += entry.acceptedRecords();
                    each.remove();
                } else {
                    kept++;
                }
            }
            // A record that has moved into a batch is counted as finished, yet stays until that is.
            finishedSinceSweep.set(-kept / 8);
        } finally {
            lock.unlock();
        }
    }

    /** Counts accepted records that share a verdict. */
    public void count(String topic, int records, Verdict verdict) {
        listener.recordsDecided(records, verdict.outcome());
        Exception error = verdict.error();
        if (error == null) {
            written.addAndGet(records);
        } else {
            boolean inDoubt = verdict.outcome() == Outcome.UNKNOWN;
            (inDoubt ? unknown : notWritten).addAndGet(records);
            listener.recordsFailed(topic, records);
            failureLog.add(records, inDoubt ? Outcome.UNKNOWN : Outcome.NOT_WRITTEN, error);
        }
    }

    /** Counts a record that failed before it was accepted. */
    public void countRefused(String topic, Exception error) {
        neverAccepted.incrementAndGet();
        listener.recordsDecided(1, Outcome.NOT_WRITTEN);
        listener.recordsFailed(topic, 1);
        failureLog.add(1, Outcome.NOT_WRITTEN, error);
    }

    /** Whether every accepted record has its verdict, and no sender is about to add one. */
    public boolean isAllDecided() {
        return undecidedEntries.get() == 0;
    }

    /** What is unfinished now. A flush waits for exactly this. */
    public List<Incomplete> unfinished() {
        List<Incomplete> unfinished = new ArrayList<>(entries);
        unfinished.removeIf(Incomplete::isFinished);
        return unfinished;
    }

    /** Fails every record that has no verdict, for an engine that has died and whose own state may be what broke. */
    public void abandonAll(KafkaException cause) {
        unfinished().forEach(entry -> entry.abandon(cause));
        try {
            for (int round = 0; round < ABANDON_ROUNDS && !isAllDecided(); round++) {
                clock.await(new CountDownLatch(1), Nanos.PER_MS);
                unfinished().forEach(entry -> entry.abandon(cause));
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** The counts since the producer was made. */
    public FlushReport totals() {
        lock.lock();
        try {
            // The verdicts are read first, so that a record that gets one meanwhile is pending and not missing.
            long acknowledged = written.get();
            long absent = notWritten.get();
            long inDoubt = unknown.get();
            long accepted = sweptRecords;
            for (Incomplete entry : entries) {
                accepted += entry.acceptedRecords();
            }
            long pending = Math.max(0, accepted - acknowledged - absent - inDoubt);
            return new FlushReport(acknowledged, absent + neverAccepted.get(), inDoubt, pending);
        } finally {
            lock.unlock();
        }
    }

    /** The counts since the previous report. */
    public FlushReport report() {
        lock.lock();
        try {
            FlushReport before = lastTotals;
            lastTotals = totals();
            return difference(lastTotals, before);
        } finally {
            lock.unlock();
        }
    }

    /** The verdicts between two totals, and what is pending at the later one. */
    public static FlushReport difference(FlushReport later, FlushReport earlier) {
        return new FlushReport(
                later.written() - earlier.written(),
                later.notWritten() - earlier.notWritten(),
                later.unknown() - earlier.unknown(),
                later.pending());
    }
}
