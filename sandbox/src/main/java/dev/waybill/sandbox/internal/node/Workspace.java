package dev.waybill.sandbox.internal.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.waybill.sandbox.internal.child.NodeMain;
import dev.waybill.sandbox.internal.child.ReaperMain;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A sandbox's directories and processes. All that is made through it is undone when it closes or this JVM ends. */
final class Workspace implements AutoCloseable {
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final Blueprint blueprint;

    /** Apart from the data, because codecs unpack native code here, which a memory file system may refuse to run. */
    private final Path home;

    private final Path data;
    private final Process reaper;
    private final List<Process> nodes = new ArrayList<>();
    private final List<Path> classPath = new ArrayList<>();
    private boolean closed;

    /** Starts the reaper first, so that there is no moment at which a crash would leave something behind. */
    Workspace(Blueprint blueprint) throws IOException {
        String name = "waybill-sandbox-" + UUID.randomUUID();
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        this.blueprint = blueprint;
        this.home = temporary.resolve(name).toAbsolutePath();
        this.data = requireNonNullElse(blueprint.dataParent(), home)
                .resolve(name + "-data")
                .toAbsolutePath();
        this.reaper = startReaper(home, data);
    }

    void create() throws IOException {
        createPrivateDirectory(home);
        createPrivateDirectory(data);
        // Ours come first, so that they win over the application's, which follow for the sake of its plug-ins.
        classPath.addAll(BundledJars.unpackLogger(home));
        List<Path> chosen = blueprint.classPath();
        if (chosen == null) {
            classPath.addAll(BundledJars.unpackBroker(home));
            classPath.addAll(ClassPaths.visible());
        } else {
            classPath.addAll(chosen);
        }
        classPath.add(ClassPaths.ofSandbox());
    }

    Path homeOf(int node) {
        return home.resolve("node-" + node);
    }

    Path dataOf(int node) {
        return data.resolve("node-" + node);
    }

    synchronized Process spawn(int node, Path log) throws IOException {
        if (closed) {
            throw new IllegalStateException("The sandbox is closed");
        }
        List<String> command = new ArrayList<>(List.of(
                JAVA,
                "-XX:-UsePerfData", // Its file would be left behind by a kill.
                "-Djava.io.tmpdir=" + homeOf(node),
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dorg.slf4j.simpleLogger.showDateTime=true"));
        command.addAll(blueprint.jvmOptions());
        command.addAll(List.of(NodeMain.class.getName(), homeOf(node).toString()));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
        builder.environment().put("CLASSPATH", nodeClassPath());

        Process process = builder.start();
        nodes.add(process);
        reaper.getOutputStream().write((process.pid() + "\n").getBytes(UTF_8));
        reaper.getOutputStream().flush();
        return process;
    }

    /** Finishes even on an interrupted thread. */
    @Override
    public synchronized void close() {
        closed = true;
        nodes.forEach(Process::destroyForcibly);
        nodes.forEach(node -> node.onExit().join());
        try {
            reaper.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException("Could not have " + home + " removed", e);
        }
        reaper.onExit().join();
    }

    private String nodeClassPath() {
        return classPath.stream().map(Path::toString).distinct().collect(joining(File.pathSeparator));
    }

    private static Process startReaper(Path home, Path data) throws IOException {
        Process reaper = new ProcessBuilder(
                        JAVA,
                        "-Xint",
                        "-Xmx32m",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-cp",
                        ClassPaths.ofSandbox().toString(),
                        ReaperMain.class.getName(),
                        data.toString(),
                        home.toString())
                .start();
        if (reaper.getInputStream().read() < 0) {
            throw new IOException("The process that cleans up after the sandbox did not start: "
                    + new String(reaper.getErrorStream().readAllBytes(), UTF_8));
        }
        return reaper;
    }

    private static void createPrivateDirectory(Path directory) throws IOException {
        Files.createDirectory(directory);
        if (FileSystems.getDefault().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        }
    }
}
