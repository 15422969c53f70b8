package dev.waybill.sandbox.internal.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Cleans up after a sandbox, however its parent ends. It has to be a process of its own: a parent that is killed runs
 * no code, and a paused node runs none either.
 *
 * <p>It reads the nodes' process ids from standard input. When that closes, it kills them and removes the directories.
 */
public final class ReaperMain {
    private static final int REMOVAL_ATTEMPTS = 50;

    private ReaperMain() {}

    /** Takes the directories to remove. */
    public static void main(String[] directories) throws Exception {
        Signals.ignore("INT", "TERM");
        if (File.separatorChar == '/') {
            Signals.ignore("HUP");
        }
        System.out.println("watching");

        // A handle knows its process's start time, so a process id that has been reused since is safe.
        List<ProcessHandle> nodes = new ArrayList<>();
        BufferedReader parent = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String pid = parent.readLine(); pid != null; pid = parent.readLine()) {
            ProcessHandle.of(Long.parseLong(pid)).ifPresent(nodes::add);
        }

        nodes.forEach(ProcessHandle::destroyForcibly);
        for (String directory : directories) {
            remove(Path.of(directory));
        }
    }

    /** Tries again while a dying node still adds files or holds them open. */
    private static void remove(Path directory) throws InterruptedException {
        for (int i = 0; i < REMOVAL_ATTEMPTS && Files.exists(directory); i++) {
            if (!tryToRemove(directory)) {
                Thread.sleep(100);
            }
        }
    }

    private static boolean tryToRemove(Path directory) {
        try (Stream<Path> tree = Files.walk(directory)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
            return true;
        } catch (IOException | UncheckedIOException stillInUse) {
            return false;
        }
    }
}
