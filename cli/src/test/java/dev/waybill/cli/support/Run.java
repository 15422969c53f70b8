package dev.waybill.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.Main;
import dev.waybill.cli.shell.Interrupts;
import dev.waybill.cli.shell.Output;
import dev.waybill.cli.shell.Shell;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One run of {@code waybill} inside the test's JVM, on a thread of its own so that the test can watch it. */
public final class Run {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Interrupts interrupts = Interrupts.manual();
    private final CompletableFuture<Integer> status;

    private Run(InputStream in, Map<String, String> environment, String... args) {
        Shell shell = new Shell(
                in, false, new Output(out, false, false), new Output(err, false, false), interrupts, environment);
        status = CompletableFuture.supplyAsync(() -> Main.run(shell, args), task -> new Thread(task).start());
    }

    /** Starts a command and returns at once. */
    public static Run start(InputStream in, String... args) {
        return new Run(in, Map.of(), args);
    }

    /** Runs a command to its end, with these environment variables and this text as its input. */
    public static Run with(Map<String, String> environment, String input, String... args) {
        Run run = new Run(new ByteArrayInputStream(input.getBytes(UTF_8)), environment, args);
        run.status();
        return run;
    }

    /** Runs a command to its end, with empty input. */
    public static Run waybill(String... args) {
        return piping(new byte[0], args);
    }

    /** Runs a command to its end, with this text as its input. */
    public static Run piping(String input, String... args) {
        return piping(input.getBytes(UTF_8), args);
    }

    /** Runs a command to its end, with these bytes as its input. */
    public static Run piping(byte[] input, String... args) {
        Run run = start(new ByteArrayInputStream(input), args);
        run.status();
        return run;
    }

    /** Waits for the end and returns the exit status. */
    public int status() {
        return status.orTimeout(5, TimeUnit.MINUTES).join();
    }

    /** Standard output so far. */
    public String out() {
        return out.toString(UTF_8);
    }

    /** Standard error so far. */
    public String err() {
        return err.toString(UTF_8);
    }

    /** Acts as the signal that gives this exit status. */
    public void signal(int exitStatus) {
        interrupts.raise(exitStatus);
    }

    @Override
    public String toString() {
        return "standard output:\n" + out() + "standard error:\n" + err();
    }
}
