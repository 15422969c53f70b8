package dev.waybill.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.Main;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program in a JVM of its own, for what needs a real process: signals, {@code kill -9}, logs. */
public final class Child implements AutoCloseable {
    private final Path out = Files.createTempFile("waybill-out", ".txt");
    private final Path err = Files.createTempFile("waybill-err", ".txt");
    private final Process process;

    private Child(ProcessBuilder builder) throws IOException {
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    /** Starts {@code waybill}. */
    public static Child waybill(String... args) throws IOException {
        return of(Main.class.getName(), args);
    }

    /** Starts {@code waybill} with a heap of at most this many MiB. */
    public static Child waybillInHeap(int mebibytes, String... args) throws IOException {
        return new Child(java(List.of("-Xmx" + mebibytes + "m", Main.class.getName()), args));
    }

    /** Starts any main class of the tests' class path. */
    public static Child of(String mainClass, String... args) throws IOException {
        return new Child(java(List.of(mainClass), args));
    }

    /** The command for a JVM that starts quickly; {@code head} is its options and then its main class. */
    public static ProcessBuilder java(List<String> head, String... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx128m"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.addAll(head);
        command.addAll(List.of(args));
        return new ProcessBuilder(command);
    }

    /** Its standard input, which stays open until the test closes it. */
    public OutputStream in() {
        return process.getOutputStream();
    }

    /** Writes to its standard input at once. */
    public void type(String text) throws IOException {
        in().write(text.getBytes(UTF_8));
        in().flush();
    }

    /** Sends SIGTERM, and leaves its standard input open. */
    public void terminate() {
        process.toHandle().destroy();
    }

    /** Ends it as {@code kill -9} does, and waits. */
    public void kill() {
        process.toHandle().destroyForcibly();
        status();
    }

    /** Waits for the end and returns the exit status. */
    public int status() {
        return process.onExit().orTimeout(3, TimeUnit.MINUTES).join().exitValue();
    }

    /** Standard output so far. */
    public String out() {
        return read(out);
    }

    /** Standard error so far. */
    public String err() {
        return read(err);
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return "standard output:\n" + out() + "standard error:\n" + err();
    }

    @Override
    public void close() throws IOException {
        kill();
        Files.delete(out);
        Files.delete(err);
    }
}
