package dev.waybill.cli.produce.cluster;

import dev.waybill.cli.produce.format.Input;
import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.produce.report.Progress;
import dev.waybill.cli.shell.Shell;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The thread that keeps the user informed while the loading thread is busy or blocked. It also bounds the drain that
 * follows a signal.
 */
public final class LoadMonitor implements AutoCloseable {
    private static final long TICK_MS = 200;

    /** A run shorter than this is explained by its summary alone. */
    private static final Duration LONG_RUN = Duration.ofSeconds(2);

    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);

    private final Connection connection;
    private final OutcomeCounter outcomes;
    private final Input input;
    private final Shell shell;
    private final boolean prompting;
    private final StallReporter stalls;
    private final long startNs = System.nanoTime();
    private final CountDownLatch done = new CountDownLatch(1);
    private final Thread thread = new Thread(this::run, "waybill-monitor");

    private final Set<String> announced = new HashSet<>();
    private @Nullable Progress progress;
    private int ticksSinceSignal;
    private long signalNs;

    private LoadMonitor(Connection connection, OutcomeCounter outcomes, Input input, Shell shell, boolean prompting) {
        this.connection = connection;
        this.outcomes = outcomes;
        this.input = input;
        this.shell = shell;
        this.prompting = prompting;
        this.stalls = connection.stalls(shell.err());
    }

    /** Starts the thread. While {@code prompting}, the screen belongs to the prompt, and there is no progress bar. */
    public static LoadMonitor start(
            Connection connection, OutcomeCounter outcomes, Input input, Shell shell, boolean prompting) {
        LoadMonitor monitor = new LoadMonitor(connection, outcomes, input, shell, prompting);
        monitor.thread.setDaemon(true);
        monitor.thread.start();
        return monitor;
    }

    private void run() {
        try {
            while (!done.await(TICK_MS, TimeUnit.MILLISECONDS)) {
                long nowNs = System.nanoTime();
                if (shell.interrupts().raised() && drainIsOver(nowNs)) {
                    connection.abandon();
                    return;
                }
                stalls.check(nowNs);
                if (!prompting) {
                    show(Duration.ofNanos(nowNs - startNs));
                }
            }
            if (!shell.interrupts().raised()) {
                stalls.awaitAdvice();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (progress != null) {
                progress.close();
            }
        }
    }

    private boolean drainIsOver(long nowNs) {
        if (ticksSinceSignal == 0) {
            signalNs = nowNs;
        }
        if (++ticksSinceSignal == 3) {
            shell.err().println("Interrupted: waiting for the records already read. Interrupt again to stop waiting.");
        }
        long withoutProgressNs = Math.min(nowNs - signalNs, nowNs - connection.lastProgressNs());
        return shell.interrupts().repeated() || stalls.neverGotStarted() || withoutProgressNs > DRAIN_TIMEOUT.toNanos();
    }

    private void show(Duration elapsed) {
        OutcomeCounter.Totals totals = outcomes.totals();
        if (elapsed.compareTo(LONG_RUN) > 0) {
            for (OutcomeCounter.Count count : totals.causes()) {
                if (announced.add(count.cause().kind())) {
                    shell.err()
                            .warning(input.place(count.firstId()) + ": "
                                    + count.cause().words());
                }
            }
        }
        if (shell.err().isTerminal()) {
            if (progress == null) {
                progress = new Progress(shell.err(), input.sources(), elapsed);
            }
            progress.update(connection.acknowledged(), totals.notWritten() + totals.unknown(), elapsed);
        }
    }

    /** Stops, and leaves the screen clear for the summary. */
    @Override
    public void close() {
        done.countDown();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
