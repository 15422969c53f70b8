package dev.waybill.cli.perf;

import dev.waybill.cli.shell.Shell;
import dev.waybill.delivery.Health;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Reports on a run while it lasts, from a thread of its own: progress lines, stalls, and the live view. */
final class Monitor {
    private static final long FRAME_MS = 250;
    private static final Duration STALL = Duration.ofSeconds(2);
    private static final long STALL_REMINDER_NS = TimeUnit.SECONDS.toNanos(15);

    private final Shell shell;
    private final PerfStats stats;
    private final Supplier<Health> health;
    private final LiveView view;
    private final long intervalMs;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread thread = new Thread(this::watch, "waybill-perf-monitor");
    private long nextStallNoticeNs = System.nanoTime();

    Monitor(Shell shell, PerfStats stats, Supplier<Health> health, long planned, Duration interval) {
        this.shell = shell;
        this.stats = stats;
        this.health = health;
        this.view = new LiveView(shell.err(), planned);
        this.intervalMs = interval.toMillis();
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    void stop() throws InterruptedException {
        stopped.countDown();
        thread.join();
        shell.err().status("");
    }

    private void watch() {
        try {
            boolean running = true;
            while (running) {
                running = watchOneInterval();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean watchOneInterval() throws InterruptedException {
        Window interval = new Window(System.nanoTime());
        for (long leftMs = intervalMs; leftMs > 0; leftMs -= FRAME_MS) {
            if (stopped.await(Math.min(leftMs, FRAME_MS), TimeUnit.MILLISECONDS)) {
                return false;
            }
            Window frame = stats.takeRecent();
            interval.add(frame);
            nameStall();
            view.show(frame, stats.verdicts(), stats.failed());
        }
        shell.err().status("");
        shell.out().println(interval.endingAt(System.nanoTime()).progressLine());
        return true;
    }

    private void nameStall() {
        if (System.nanoTime() - nextStallNoticeNs < 0) {
            return;
        }
        health.get().stalls().stream()
                .filter(stall -> stall.waited().compareTo(STALL) >= 0)
                .findFirst()
                .ifPresent(stall -> {
                    shell.err().warning("still waiting for " + stall.reason());
                    nextStallNoticeNs = System.nanoTime() + STALL_REMINDER_NS;
                });
    }
}
