package dev.waybill.cli.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When {@code ./waybill} builds. A stand-in for Maven counts the builds and leaves a start script that echoes. */
class LauncherTest {
    private static final String MAVEN = """
            echo "$*" >>builds; echo 'noise from the build'; cat >/dev/null
            [ ! -e broken ] || exit 1
            mkdir -p cli/target/dist/bin
            echo 'printf "[%s]" "$@"; cat' >cli/target/dist/bin/waybill
            """;

    @TempDir
    private Path folder;

    private Path checkout;
    private Path source;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = folder.resolve("a checkout");
        for (String module : List.of("producer", "sandbox", "schema", "cli")) {
            Files.createDirectories(checkout.resolve(module + "/src/main"));
            Files.createFile(checkout.resolve(module + "/pom.xml"));
        }
        Files.createDirectories(checkout.resolve("cli/src/dist"));
        Files.createFile(checkout.resolve("pom.xml"));
        source = Files.createFile(checkout.resolve("producer/src/main/A.java"));
        Files.copy(Path.of("../waybill"), checkout.resolve("waybill"), StandardCopyOption.COPY_ATTRIBUTES);
        Script.write(folder.resolve("tools/mvn"), MAVEN);
    }

    @Test
    void buildsOnceAndKeepsTheBuildOutOfTheCommandsStreams() throws Exception {
        Script first = launch().expect(0);
        Script second = launch().expect(0);

        assertThat(first.out()).isEqualTo("[produce][two words]input").isEqualTo(second.out());
        assertThat(first.err()).contains("noise from the build");
        assertThat(second.err()).isEmpty();
        assertThat(builds()).singleElement().asString().contains("-Dquick", "-Dmaven.test.skip=true");
    }

    @Test
    void buildsAgainAfterAnEditAndAfterADeletion() throws Exception {
        launch().expect(0);
        letTimePass();
        Files.writeString(source, "edited");
        launch().expect(0);
        letTimePass();
        Files.delete(source);
        launch().expect(0);
        launch().expect(0);

        assertThat(builds()).hasSize(3);
    }

    @Test
    void aFailedBuildNeverRunsTheOldOne() throws Exception {
        launch().expect(0);
        letTimePass();
        Files.writeString(source, "edited");
        Files.createFile(checkout.resolve("broken"));

        assertThat(launch().expect(2).err()).contains("the build failed");
        assertThat(launch().expect(2).out()).isEmpty();
    }

    @Test
    void runsThatStartTogetherShareOneBuild() throws Exception {
        for (Script run : List.of(launch(), launch(), launch())) {
            assertThat(run.expect(0).out()).endsWith("input");
        }
        assertThat(builds()).hasSize(1);
    }

    @Test
    void theLockOfAKilledBuildIsTakenOver() throws Exception {
        long ended =
                Script.start(folder, Map.of(), "", "true").expect(0).process().pid();
        Path lock = Files.createDirectories(checkout.resolve("cli/target/launcher.lock"));
        Files.writeString(lock.resolve("pid"), ended + "\n");

        launch().expect(0);

        assertThat(builds()).hasSize(1);
    }

    private Script launch() throws IOException {
        Map<String, String> path = Map.of("PATH", folder.resolve("tools") + ":" + System.getenv("PATH"));
        return Script.start(folder, path, "input", checkout.resolve("waybill"), "produce", "two words");
    }

    private List<String> builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds"));
    }

    /** Dates every file back, since a file system's clock may be too coarse to tell an edit from the last build. */
    private void letTimePass() throws IOException {
        FileTime earlier = FileTime.from(Instant.now().minusSeconds(60));
        try (Stream<Path> files = Files.walk(checkout)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, earlier);
            }
        }
    }
}
