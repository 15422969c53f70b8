package dev.waybill.cli.produce.report;

import dev.waybill.cli.produce.input.Source;
import dev.waybill.cli.shell.Output;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** The status line of a load on a terminal: a bar with the time left for files, and the counts alone for a pipe. */
public final class Progress implements AutoCloseable {
    private static final int WIDTH = 79;
    private static final int REDRAW_MS = 200;

    private final Output err;
    private final List<Source> sources;
    private final @Nullable ProgressBar bar;
    private boolean closed;

    /** Starts drawing. */
    public Progress(Output err, List<Source> sources, Duration elapsed) {
        this.err = err;
        this.sources = sources;
        this.bar = sources.stream().allMatch(source -> source.size().isPresent()) ? newBar(elapsed) : null;
    }

    private ProgressBar newBar(Duration elapsed) {
        long total = sources.stream()
                .mapToLong(source -> source.size().orElseThrow())
                .sum();
        boolean large = total >= 10_000_000;
        return new ProgressBarBuilder()
                .setInitialMax(total)
                .startsFrom(0, elapsed)
                .setUnit(large ? "MB" : "kB", large ? 1_000_000 : 1_000)
                .setStyle(ProgressBarStyle.UNICODE_BLOCK)
                .setUpdateIntervalMillis(REDRAW_MS)
                .continuousUpdate()
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                .build();
    }

    /** Shows how far the load has come; {@code acknowledged} counts this run's records, committed or not. */
    public void update(long acknowledged, long failed, Duration elapsed) {
        String rate = brief(acknowledged * 1000 / Math.max(1, elapsed.toMillis())) + " records/s";
        String failures = failed == 0 ? "" : ", " + brief(failed) + " failed";
        if (bar == null) {
            draw(acknowledged + " sent, " + rate + failures);
        } else {
            bar.stepTo(sources.stream().mapToLong(Source::bytesRead).sum()).setExtraMessage(rate + failures);
        }
    }

    private static String brief(long number) {
        if (number < 10_000) {
            return Long.toString(number);
        }
        return number < 1_000_000 ? number / 1000 + "k" : String.format(Locale.ROOT, "%.1fM", number / 1e6);
    }

    private synchronized void draw(String line) {
        if (!closed) {
            err.status(line.strip());
        }
    }

    /** Erases the line, for good. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            err.status("");
        }
        if (bar != null) {
            bar.close();
        }
    }
}
