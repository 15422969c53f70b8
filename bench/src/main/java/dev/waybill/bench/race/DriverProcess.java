package dev.waybill.bench.race;

import dev.waybill.bench.plan.Contender;
import dev.waybill.bench.plan.Pace;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A contender's process. It waits between runs, so that what the JIT compiler learned serves every round. */
final class DriverProcess {
    /** How long a driver may take to flush, or to exit. */
    private static final Duration GRACE = Duration.ofSeconds(60);

    private final Contender contender;
    private final Process process;

    /** One entry for each result, then an empty one when the output ends. */
    private final BlockingQueue<Optional<String>> results = new LinkedBlockingQueue<>();

    DriverProcess(Contender contender, List<String> command) throws IOException {
        this.contender = contender;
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
        if (line.startsWith(Reading.PREFIX)) {
            results.add(Optional.of(line));
        } else {
            // Profilers print here.
            System.err.println(line);
        }
    }

    Contender contender() {
        return contender;
    }

    String name() {
        return contender.name();
    }

    Reading run(Pace pace, Duration length, boolean weigh) throws IOException, InterruptedException {
        Writer commands = process.outputWriter();
        commands.write(pace + " " + length.toMillis() + (weigh ? " weigh" : "") + "\n");
        commands.flush();
        Optional<String> line = results.poll(length.plus(GRACE).toMillis(), TimeUnit.MILLISECONDS);
        if (line == null) {
            process.destroyForcibly();
            throw new InvalidRunException(name() + " had not flushed " + GRACE.toSeconds() + " s after its run ended");
        }
        return Reading.parse(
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
