package dev.waybill.agent.support;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** An application in a JVM of its own. Its output and errors go to target/logs/NAME.log. */
public final class ChildJvm implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final String AGENT_PREFIX = "[waybill-agent] ";

    private final Path log;
    private final Process process;

    private ChildJvm(Path log, Process process) {
        this.log = log;
        this.process = process;
    }

    /** Starts {@code java OPTIONS -cp CLASS_PATH MAIN ARGUMENTS}. */
    public static ChildJvm start(String name, List<String> options, String classPath, String main, Object... arguments)
            throws IOException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, main));
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        Path log = Files.createDirectories(Path.of("target", "logs")).resolve(name + ".log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return new ChildJvm(log, process);
    }

    /** These options, with the quick compiler and a one-thread collector, which leave the cores to the broker. */
    public static List<String> shortRun(String... options) {
        var all = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        all.addAll(List.of(options));
        return all;
    }

    public static String classPath(Object... entries) {
        return List.of(entries).stream().map(Object::toString).collect(joining(File.pathSeparator));
    }

    /** Waits for the application to end by itself, with status 0. */
    public ChildJvm finish() throws InterruptedException {
        try {
            assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("ended, see %s", log)
                    .isTrue();
            assertThat(process.exitValue()).as(this::lastOutput).isZero();
            return this;
        } finally {
            close();
        }
    }

    /** Waits for something that the running application is to bring about. */
    public void awaitThat(Callable<Boolean> condition) {
        awaitThat(Duration.ofMillis(500), condition);
    }

    public void awaitThat(Duration pollInterval, Callable<Boolean> condition) {
        await(log.toString())
                .atMost(PATIENCE)
                .pollInterval(pollInterval)
                .failFast("it has ended, see " + log, () -> !process.isAlive())
                .until(condition);
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String lastOutput() {
        String all = output();
        return log + " ends with:\n" + all.substring(Math.max(0, all.length() - 3000));
    }

    /** The agent's lines, each starting with its level. */
    public List<String> agentLog() {
        return output().lines()
                .filter(line -> line.contains(AGENT_PREFIX))
                .map(line -> line.substring(line.indexOf(AGENT_PREFIX) + AGENT_PREFIX.length()))
                .toList();
    }

    /** The processor time of all its threads so far. */
    public Duration cpu() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** Kills the application if it still runs. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
