package dev.waybill.cli.perf;

import dev.waybill.cli.shell.Text;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every verdict of a run. The sender, the callback thread and the monitor share it. */
final class PerfStats {
    /** The records that failed with one type of error, and the first one's words. */
    record Cause(String message, long count) {}

    /** The records that are in the log, that are sure not to be, and that are in doubt. */
    record Counts(long written, long notWritten, long unknown) {}

    private enum Transaction {
        NONE,
        OPEN,
        IN_DOUBT
    }

    private final long warmup;
    private final Map<Class<?>, Cause> causes = new LinkedHashMap<>();

    // Acknowledged records wait in the two "new" windows until they are sure: at the commit, or else at the end.
    private Window newWarmup = new Window(0);
    private Window newSteady = new Window(0);
    private final Window warm = new Window(0);
    private final Window steady = new Window(0);
    private Window recent = new Window(System.nanoTime());

    private Transaction transaction = Transaction.NONE;
    private long startNs;
    private long steadyStartNs;
    private long endNs;
    private long verdicts;
    private long failed;
    private long failedUnknown;
    private long awaited = Long.MAX_VALUE;
    private @Nullable Exception ending;

    PerfStats(long warmup) {
        this.warmup = warmup;
    }

    synchronized void start(long nowNs) {
        startNs = nowNs;
    }

    synchronized void verdict(long index, int bytes, long dueNs, @Nullable Exception error) {
        if (error == null) {
            long latencyUs = Math.max(0, System.nanoTime() - dueNs) / 1000;
            recent.add(bytes, latencyUs);
            (index < warmup ? newWarmup : newSteady).add(bytes, latencyUs);
        } else {
            fail(error);
        }
        if (index == warmup) {
            steadyStartNs = dueNs;
        }
        if (++verdicts >= awaited) {
            notifyAll();
        }
    }

    private void fail(Exception error) {
        failed++;
        if (DeliveryFailure.of(error).map(DeliveryFailure::outcome).orElse(Outcome.UNKNOWN) == Outcome.UNKNOWN) {
            failedUnknown++;
        }
        Cause known = causes.get(error.getClass());
        causes.put(
                error.getClass(),
                known == null ? new Cause(Text.describe(error), 1) : new Cause(known.message(), known.count() + 1));
    }

    synchronized void beginTransaction() {
        transaction = Transaction.OPEN;
    }

    synchronized void committed() {
        transaction = Transaction.NONE;
        warm.add(newWarmup);
        steady.add(newSteady);
        newWarmup = new Window(0);
        newSteady = new Window(0);
    }

    synchronized void commitInDoubt() {
        transaction = Transaction.IN_DOUBT;
    }

    synchronized void endedBy(Exception error) {
        ending = error;
    }

    /** Waits for the verdicts of all {@code sent} records, and stops the clock. */
    synchronized void finish(long sent) throws InterruptedException {
        awaited = sent;
        while (verdicts < sent) {
            wait();
        }
        endNs = System.nanoTime();
        if (transaction == Transaction.NONE) {
            committed();
        }
    }

    /** The records acknowledged since this was last called. */
    synchronized Window takeRecent() {
        long nowNs = System.nanoTime();
        Window taken = recent.endingAt(nowNs);
        recent = new Window(nowNs);
        return taken;
    }

    synchronized long verdicts() {
        return verdicts;
    }

    synchronized long failed() {
        return failed;
    }

    /** The rest are for after {@link #finish}. A transaction still open by then never commits. */
    synchronized Counts counts() {
        long written = warm.records() + steady.records();
        long unknown = switch (transaction) {
            case NONE -> failedUnknown;
            case OPEN -> 0;
            case IN_DOUBT -> failed > 0 ? 0 : verdicts - written;
        };
        return new Counts(written, verdicts - written - unknown, unknown);
    }

    synchronized Window whole() {
        Window whole = new Window(startNs).endingAt(endNs);
        whole.add(warm);
        whole.add(steady);
        return whole;
    }

    synchronized Optional<Window> afterWarmup() {
        if (warmup == 0 || steady.records() == 0) {
            return Optional.empty();
        }
        Window after = new Window(steadyStartNs).endingAt(endNs);
        after.add(steady);
        return Optional.of(after);
    }

    synchronized List<Cause> causes() {
        return List.copyOf(causes.values());
    }

    synchronized Optional<Exception> ending() {
        return Optional.ofNullable(ending);
    }
}
