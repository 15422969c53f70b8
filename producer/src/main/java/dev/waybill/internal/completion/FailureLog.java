package dev.waybill.internal.completion;

import dev.waybill.delivery.Outcome;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs failed records as a count for each outcome and type of exception, since nobody may read their futures. Any thread
 * counts. The engine writes the lines, so that a slow appender never holds up a {@code sendAsync}.
 */
public final class FailureLog {
    private static final Logger LOG = LoggerFactory.getLogger(FailureLog.class);

    private record Kind(Outcome outcome, Class<?> type) {}

    private record Count(long records, String cause) {}

    private final String clientId;
    private final Runnable wakeEngine;
    private final Map<Kind, AtomicReference<@Nullable Count>> counts = new ConcurrentHashMap<>();
    private final AtomicBoolean due = new AtomicBoolean();
    private volatile boolean closed;

    public FailureLog(String clientId, Runnable wakeEngine) {
        this.clientId = clientId;
        this.wakeEngine = wakeEngine;
    }

    void add(int records, Outcome outcome, Exception error) {
        Kind kind = new Kind(outcome, error.getClass());
        AtomicReference<@Nullable Count> count = counts.get(kind);
        boolean isNewKind = count == null;
        if (count == null) {
            count = counts.computeIfAbsent(kind, unused -> new AtomicReference<>());
        }
        count.updateAndGet(earlier -> earlier == null
                ? new Count(records, error.toString())
                : new Count(earlier.records() + records, earlier.cause()));
        if (!due.get() && due.compareAndSet(false, true)) {
            wakeEngine.run();
        }
        // Without an engine there is no timer, so each further kind of failure is logged once.
        if (closed && isNewKind) {
            write();
        }
    }

    /** Whether there is something to {@link #write}. */
    public boolean isDue() {
        return due.get();
    }

    /** Logs what has been counted since the last time. */
    public void write() {
        due.set(false);
        counts.forEach((kind, holder) -> {
            Count count = holder.getAndSet(null);
            if (count != null) {
                LOG.warn(
                        "[Producer clientId={}] {} record(s) failed as {}. The first: {}",
                        clientId,
                        count.records(),
                        kind.outcome(),
                        count.cause());
            }
        });
    }

    /** The engine has stopped. */
    public void close() {
        closed = true;
        write();
    }
}
