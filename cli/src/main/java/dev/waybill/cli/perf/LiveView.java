package dev.waybill.cli.perf;

import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Style;
import java.util.Locale;

/** One line on a terminal, 80 columns wide: progress, rate, latency, and how the 99th percentile has moved. */
final class LiveView {
    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final int HISTORY = 16;

    /** The tops of all bars but the highest. The scale is fixed, so that a bar always means the same. */
    private static final double[] BAR_TOPS_MS = {1, 3, 10, 30, 100, 300, 1000};

    private final Output err;
    private final long planned;
    private final StringBuilder history = new StringBuilder();

    LiveView(Output err, long planned) {
        this.err = err;
        this.planned = planned;
    }

    void show(Window frame, long done, long failed) {
        if (!err.isTerminal()) {
            return;
        }
        history.append(frame.records() == 0 ? ' ' : bar(frame.percentileMs(99)));
        history.delete(0, Math.max(0, history.length() - HISTORY));
        String rate = String.format(
                Locale.ROOT,
                "%3.0f%% %,9.0f rec/s %5.1f MB/s",
                Math.floor(100.0 * done / planned),
                frame.recordsPerSecond(),
                frame.mibPerSecond());
        String latency = frame.records() == 0
                ? String.format("%-30s", "  no acknowledgement")
                : String.format(
                        Locale.ROOT, "  p50 %6.1f ms  p99 %6.1f ms", frame.percentileMs(50), frame.percentileMs(99));
        String failures = failed == 0 ? "" : err.paint(Style.BAD, failed + " failed ");
        err.status(
                failures + err.paint(Style.STRONG, rate) + latency + " " + err.paint(Style.GOOD, history.toString()));
    }

    private static char bar(double latencyMs) {
        int height = 0;
        while (height < BAR_TOPS_MS.length && latencyMs > BAR_TOPS_MS[height]) {
            height++;
        }
        return BARS.charAt(height);
    }
}
