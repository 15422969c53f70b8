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

    private final ClientSpec client;
    private final Process process;

    /** One entry for each result, then an empty one when the output ends. */
    private final BlockingQueue<Optional<String>> results = new LinkedBlockingQueue<>();

    DriverProcess(ClientSpec client, List<String> command) throws IOException {
        this.client = client;
        this.process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Thread reader = new Thread(this::readOutput, name() + "-output");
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

    ClientSpec client() {
        return client;
    }

    String name() {
        return client.name();
    }

    RunCounters run(SendPattern pattern, Duration length, boolean withMemory) throws IOException, InterruptedException {
        Writer commands = process.outputWriter();
        commands.write(pattern + " " + length.toMillis() + (withMemory ? " withMemory" : "") + "\n");
        commands.flush();
        Optional<String> line = results.poll(length.plus(GRACE).toMillis(), TimeUnit.MILLISECONDS);
        if (line == null) {
            process.destroyForcibly();
            throw new InvalidRunException(name() + " had not flushed " + GRACE.toSeconds() + " s after its run ended");
        }
        return RunCounters.parse(
                line.orElseThrow(() -> new InvalidRunException(name() + " exited; its messages are above")));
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
