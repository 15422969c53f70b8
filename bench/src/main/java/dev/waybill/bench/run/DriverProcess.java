package dev.waybill.bench.run;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.SendPattern;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A client's process. It waits between runs, so that what the JIT compiler learned serves every round. */
final class DriverProcess {
    /** How long a driver may take to flush, or to exit. */
    private static final Duration GRACE = Duration.ofSeconds(60);

    private static final long IDLE_POLL_MS = 50;

    private final List<ClientSpec> tunings;
    private final Process process;

    /** One entry for each result, then an empty one when the output ends. */
    private final BlockingQueue<Optional<String>> results = new LinkedBlockingQueue<>();

    DriverProcess(List<ClientSpec> tunings, List<String> command) throws IOException {
        this.tunings = tunings;
        this.process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Thread reader = new Thread(this::readOutput, tunings.get(0).name() + "-output");
        reader.setDaemon(true);
        reader.start();
    }

    private void readOutput() {
        try {
            process.inputReader().lines().forEach(this::onLine);
        } finally {
            results.add(Optional.empty());
        }
    }

    private void onLine(String line) {
        if (line.startsWith(RunCounters.PREFIX)) {
            results.add(Optional.of(line));
        } else {
            // Profilers print here.
            System.err.println(line);
        }
    }

    List<ClientSpec> tunings() {
        return tunings;
    }

    boolean isJava() {
        return tunings.get(0).isJava();
    }

    RunCounters run(int tuning, SendPattern pattern, long millis, boolean withMemory)
            throws IOException, InterruptedException {
        String name = tunings.get(tuning).name();
        Optional<String> line = Optional.empty();
        if (process.isAlive()) {
            Writer commands = process.outputWriter();
            commands.write(pattern + " " + millis + " " + tuning + (withMemory ? " memory" : "") + "\n");
            commands.flush();
            line = results.poll(millis + GRACE.toMillis(), TimeUnit.MILLISECONDS);
        }
        if (line == null) {
            process.destroyForcibly();
            throw new InvalidRunException(name + " had not flushed " + GRACE.toSeconds() + " s after its run ended");
        }
        return RunCounters.parse(
                line.orElseThrow(() -> new InvalidRunException(name + " exited; its messages are above")));
    }

    /** Waits, for at most {@code limitMs}, until these processes together use under half a core. */
    static void awaitIdle(List<DriverProcess> drivers, long limitMs) throws InterruptedException {
        for (long waitedMs = 0; waitedMs < limitMs; waitedMs += IDLE_POLL_MS) {
            long beforeMs = cpuMs(drivers);
            Thread.sleep(IDLE_POLL_MS);
            if (cpuMs(drivers) - beforeMs < IDLE_POLL_MS / 2) {
                return;
            }
        }
    }

    private static long cpuMs(List<DriverProcess> drivers) {
        return drivers.stream()
                .flatMap(driver -> driver.process.info().totalCpuDuration().stream())
                .mapToLong(Duration::toMillis)
                .sum();
    }

    /** Lets the process exit by itself if it will, because that is when profilers write their files. */
    void stop() throws IOException, InterruptedException {
        try {
            process.getOutputStream().close();
            process.waitFor(GRACE.toMillis(), TimeUnit.MILLISECONDS);
        } finally {
            process.destroyForcibly();
        }
    }
}
