package dev.waybill.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(300)
class ParentDeathTest {
    @Test
    void nodesIgnoreCtrlCButDieWithAKilledParentEvenWhenPaused(@TempDir Path work) throws Exception {
        Path temporary = Files.createDirectory(work.resolve("temporary files"));
        Process parent = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        Path.of(Parent.class
                                        .getProtectionDomain()
                                        .getCodeSource()
                                        .getLocation()
                                        .toURI())
                                .toString(),
                        Parent.class.getName(),
                        manifestOnlyJar(work).toString())
                .redirectError(Redirect.DISCARD)
                .start();
        try (BufferedReader says = parent.inputReader(UTF_8)) {
            assertThat(says.readLine()).isEqualTo("started");
            List<ProcessHandle> children = parent.children().toList();
            assertThat(children).as("the node and the reaper").hasSize(2);

            for (ProcessHandle child : children) {
                assertThat(new ProcessBuilder("sh", "-c", "kill -INT " + child.pid())
                                .start()
                                .waitFor())
                        .isZero();
            }
            parent.getOutputStream().close();
            assertThat(says.readLine()).isEqualTo("served, then paused");
            assertThat(temporary).isNotEmptyDirectory();

            parent.destroyForcibly();
            await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                // Unlike isAlive, this does not count a dead process that init has yet to collect.
                assertThat(children).allMatch(child -> child.info().command().isEmpty());
                assertThat(temporary).isEmptyDirectory();
            });
        } finally {
            parent.destroyForcibly();
        }
    }

    private static Path manifestOnlyJar(Path directory) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                                .map(entry -> Path.of(entry).toUri().toString())
                                .collect(joining(" ")));
        Path jar = directory.resolve("class path.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar;
    }

    /** Reaches the sandbox the hardest way: through a class loader of its own and a manifest's Class-Path. */
    public static final class Parent {
        private Parent() {}

        public static void main(String[] args) throws Exception {
            URL[] jar = {Path.of(args[0]).toUri().toURL()};
            ClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
            Thread.currentThread().setContextClassLoader(loader);
            loader.loadClass(ParentDeathTest.class.getName() + "$Script")
                    .getMethod("play")
                    .invoke(null);
        }
    }

    /** What the parent does with its sandbox, which it never closes. */
    public static final class Script {
        private Script() {}

        public static void play() throws IOException, InterruptedException {
            Sandbox kafka = Sandbox.builder().start();
            System.out.println("started");
            System.in.readAllBytes();
            kafka.createTopic("still-served", 1, 1);
            kafka.pause(1);
            System.out.println("served, then paused");
            Thread.sleep(Duration.ofMinutes(5).toMillis());
        }
    }
}
