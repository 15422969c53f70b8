package dev.waybill.sandbox.internal.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.sandbox.internal.Loopback;
import dev.waybill.sandbox.internal.Waits;
import dev.waybill.sandbox.internal.child.NodeMain;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One Kafka node, through all the processes that it runs in. */
public final class Node {
    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final int LOG_TAIL_LINES = 20;

    private final int id;
    private final Workspace workspace;
    private final NodeSettings settings;
    private final Path home;

    // Changed under the monitor, and volatile so that a slow stop does not hold up a reader.
    private volatile Ports ports;
    private volatile @Nullable Process process;
    private volatile boolean paused;

    Node(int id, Ports ports, Workspace workspace, NodeSettings settings) {
        this.id = id;
        this.ports = ports;
        this.workspace = workspace;
        this.settings = settings;
        this.home = workspace.homeOf(id);
    }

    public int id() {
        return id;
    }

    public String address(String listener) {
        return Loopback.HOST + ":" + ports.advertised(listener);
    }

    public Path logFile() {
        return home.resolve("kafka.log");
    }

    public long pid() {
        return process().pid();
    }

    public boolean isAlive() {
        Process current = process;
        return current != null && current.isAlive();
    }

    public boolean isPaused() {
        return paused;
    }

    public synchronized void pause() {
        if (!isAlive()) {
            throw new IllegalStateException("Broker " + id + " is stopped, so it cannot be paused");
        }
        signal("STOP");
        paused = true;
    }

    public synchronized void resume() {
        if (paused && isAlive()) {
            signal("CONT");
        }
        paused = false;
    }

    Ports ports() {
        return ports;
    }

    synchronized void move(Ports ports) {
        this.ports = ports;
    }

    /** Starts a process unless there is one, and does not wait for it. */
    synchronized void spawn() {
        if (isAlive()) {
            return;
        }
        try {
            writeFiles();
            paused = false;
            process = workspace.spawn(id, logFile());
        } catch (IOException e) {
            throw new UncheckedIOException("Could not start Kafka node " + id + ": " + e, e);
        }
    }

    /** Waits until all of these serve requests. They depend on each other, so one that fails ends the wait. */
    static void awaitReady(List<Node> nodes) {
        Waits.within(START_LIMIT, () -> nodes.stream().filter(Node::isReady).count() == nodes.size());
        for (Node node : nodes) {
            if (!node.isReady()) {
                throw node.failure("was not ready after " + START_LIMIT.toSeconds() + " s");
            }
        }
    }

    synchronized void stop() {
        resume();
        // Process.destroy would also close the node's standard input, which makes it halt at once.
        process().toHandle().destroy();
        if (!Waits.within(Waits.PATIENCE, () -> !isAlive())) {
            kill();
            throw failure("did not shut down in " + Waits.PATIENCE.toSeconds() + " s, and was killed");
        }
    }

    synchronized void kill() {
        process().destroyForcibly().onExit().join();
    }

    private boolean isReady() {
        if (!isAlive()) {
            throw failure("ended with status " + process().exitValue() + " while starting");
        }
        return Files.exists(home.resolve(NodeMain.READY));
    }

    private void writeFiles() throws IOException {
        Path settingsFile = home.resolve(NodeMain.SETTINGS);
        if (process == null) {
            Files.createDirectories(home);
            Files.write(home.resolve(NodeMain.FORMAT), settings.format(ports, settingsFile));
        }
        try (OutputStream out = Files.newOutputStream(settingsFile)) {
            settings.server(id, ports, workspace.dataOf(id)).store(out, null);
        }
        Files.deleteIfExists(home.resolve(NodeMain.READY));
    }

    /** Java has no call for these signals. The shell's own kill is there even where no such program is installed. */
    private void signal(String name) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw failure("could not be sent SIG" + name);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Pausing a broker needs a POSIX shell", e);
        }
    }

    private IllegalStateException failure(String what) {
        return new IllegalStateException("Kafka node " + id + " " + what + ". Its log ends:\n" + logTail());
    }

    /** Leaves out stack frames, which would crowd out the messages. */
    private String logTail() {
        try {
            List<String> lines = new String(Files.readAllBytes(logFile()), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("\t"))
                    .toList();
            return lines.stream()
                    .skip(Math.max(0, lines.size() - LOG_TAIL_LINES))
                    .collect(joining("\n"));
        } catch (IOException e) {
            return "(unreadable: " + e + ")";
        }
    }

    private Process process() {
        return requireNonNull(process, "A node is started before it is handed out");
    }
}
