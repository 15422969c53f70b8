package dev.waybill.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs a test's own {@code main} as production runs: in another JVM, with G1 and the optimising compiler. */
public final class ChildJvm {
    private ChildJvm() {}

    /** The {@code java} of this JVM. */
    public static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    /** Runs it to its end, which must be a success, and returns the {@code name=number} lines that it printed. */
    public static Map<String, Long> run(Path java, String heap, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                java.toString(),
                "-XX:+UseG1GC",
                "-XX:+ExitOnOutOfMemoryError",
                "-Xmx" + heap,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        Path output = Files.createTempFile("waybill-child", ".txt");
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int status = child.waitFor();
            List<String> lines = Files.readAllLines(output);
            assertThat(status)
                    .as("the exit status after %s", lines.subList(Math.max(0, lines.size() - 20), lines.size()))
                    .isZero();
            return lines.stream()
                    .filter(line -> line.matches("\\w+=\\d+"))
                    .map(line -> line.split("=", 2))
                    .collect(Collectors.toMap(pair -> pair[0], pair -> Long.parseLong(pair[1])));
        } finally {
            child.destroyForcibly();
            Files.delete(output);
        }
    }
}
