package dev.waybill.cli.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tarball, unpacked read-only into a path with spaces and run through a relative symbolic link. */
class DistributionIT {
    private static final String VERSION = System.getProperty("waybill.version");
    private static final String VERSION_LINE = "waybill " + VERSION + "\n";
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    @TempDir
    private static Path folder;

    private static Path unpacked;
    private static Path link;

    @BeforeAll
    static void install() throws Exception {
        unpacked = Files.createDirectories(folder.resolve("my tools"));
        Path tarball = Path.of("target/waybill-" + VERSION + ".tar.gz").toAbsolutePath();
        system("tar", "-xzf", tarball.toString(), "-C", unpacked.toString());
        system("chmod", "-R", "a-w", unpacked.toString());
        link = Files.createDirectories(folder.resolve("on path")).resolve("waybill");
        Files.createSymbolicLink(link, Path.of("../my tools/waybill-" + VERSION + "/bin/waybill"));
    }

    @AfterAll
    static void allowRemoval() throws Exception {
        system("chmod", "-R", "u+w", unpacked.toString());
    }

    @Test
    void hasOneTopFolderWithBothStartScripts() throws IOException {
        Path home = unpacked.resolve("waybill-" + VERSION);

        assertThat(list(unpacked)).containsExactly(home);
        assertThat(home.resolve("bin/waybill.cmd")).content().contains("UNTESTED", "\r\n");
        assertThat(home.resolve("agent/waybill-agent.jar")).isNotEmptyFile();
    }

    @Test
    void theSampleFileIsWrittenToASandboxAndReadBack() throws Exception {
        Path sample = Files.copy(Path.of("../examples/prices.tsv"), folder.resolve("my prices"));
        int lines = Files.readAllLines(sample).size();

        Script run = waybill(Map.of(), "produce", "--sandbox", "-t", "prices", "-K", "\\t", "-H", "h=v", "my prices");

        assertThat(run.expect(0).out()).startsWith(lines + " written, 0 not written, 0 unknown in ");
        assertThat(run.err()).contains("throw-away", "Read back " + lines + " records");
    }

    @Test
    void signalsReachTheCommandAndItsBrokerDiesWithItEvenByKill9() throws Exception {
        Script terminated = waybill(Map.of(), "sandbox");
        Script killed = waybill(Map.of(), "sandbox");
        try {
            await().atMost(TIMEOUT)
                    .until(() ->
                            terminated.err().contains("Ready") && killed.err().contains("Ready"));
            List<ProcessHandle> children = Stream.of(terminated, killed)
                    .flatMap(run -> run.process().descendants())
                    .toList();

            terminated.process().destroy();
            killed.process().destroyForcibly();

            assertThat(terminated.expect(143).err()).contains("its data is removed");
            await().atMost(TIMEOUT)
                    .untilAsserted(() -> assertThat(children).isNotEmpty().noneMatch(DistributionIT::isRunning));
        } finally {
            terminated.process().destroyForcibly();
            killed.process().destroyForcibly();
        }
    }

    @Test
    void firstRunsShareOneArchiveThatLaterRunsUseAndABrokenOneIsIgnored() throws Exception {
        Path cache = folder.resolve("a cache");
        Map<String, String> cached = Map.of("XDG_CACHE_HOME", cache.toString());
        for (Script first : List.of(waybill(cached, "--version"), waybill(cached, "--version"))) {
            assertQuiet(first);
        }
        await().atMost(TIMEOUT)
                .ignoreException(NoSuchFileException.class)
                .untilAsserted(() -> assertThat(list(cache.resolve("waybill")))
                        .singleElement()
                        .asString()
                        .endsWith(".jsa"));

        // With -Xshare:on, a JVM that cannot use its archive does not start.
        Path archive = list(cache.resolve("waybill")).get(0);
        var insisting = Map.of("XDG_CACHE_HOME", cache.toString(), "JAVA_OPTS", "-Xshare:on -Xlog:cds");
        assertThat(waybill(insisting, "--version").expect(0).out()).contains(archive.toString());

        Files.delete(archive);
        Files.writeString(archive, "not an archive".repeat(1000));
        assertQuiet(waybill(cached, "--version"));
    }

    @Test
    void aCacheThatCannotBeWrittenIsNotMentioned() throws Exception {
        assertQuiet(waybill(Map.of(), "--version"));
        assertQuiet(waybill(Map.of("XDG_CACHE_HOME", "", "HOME", ""), "--version"));
    }

    @Test
    void javaOptsWinAndTheBrokersJarsStayOffTheClassPath() throws Exception {
        String options = "-XX:+UseG1GC -Xmx48m -XshowSettings:properties";

        Script run = waybill(Map.of("JAVA_OPTS", options), "--version").expect(0);

        assertThat(run.out()).isEqualTo(VERSION_LINE);
        assertThat(run.err()).contains("kafka-clients").doesNotContain("kafka_2.13", "scala-library", "avro", "kotlin");
    }

    @Test
    void aPlainLoadLoadsNothingOfTheSchemaModuleEvenIfItCould() throws Exception {
        Files.writeString(folder.resolve("no schema.csv"), "id,name\n1,a\n");
        var listing = Map.of("JAVA_OPTS", "-Xlog:class+load:stderr");

        Script run = waybill(listing, "produce", "--dry-run", "--format=csv", "no schema.csv")
                .expect(0);

        assertThat(run.err())
                .contains("dev.waybill.cli.produce.Load ")
                .doesNotContain("dev.waybill.schema.", "SchemaEncoder", "/lib/schema/", "java.net.http.");
    }

    @Test
    void eachKindOfSchemaFindsItsJars() throws Exception {
        Files.writeString(
                folder.resolve("a.avsc"),
                "{\"type\":\"record\",\"name\":\"A\",\"fields\":[{\"name\":\"id\",\"type\":\"int\"}]}");
        Files.writeString(folder.resolve("a.proto"), "syntax = \"proto3\"; message A { int32 id = 1; }");
        Files.writeString(folder.resolve("a.json"), "{\"required\":[\"id\"]}");
        Files.writeString(folder.resolve("one"), "{\"id\":1}\n");

        for (String schema : List.of("a.avsc", "a.proto", "a.json")) {
            Script run = waybill(Map.of(), "produce", "--dry-run", "--value-schema", schema, "one");
            assertThat(run.expect(0).out()).contains("1 would be sent");
        }
    }

    @Test
    void aNameBeyondAsciiSurvivesTheCLocale() throws Exception {
        Path script = Script.write(folder.resolve("accented"), "exec \"$1\" check --command-config thé");

        Script run = Script.start(folder, environment(Map.of("LC_ALL", "C")), "", script, link.toString());

        assertThat(run.expect(2).err()).contains("thé: no such file");
    }

    @Test
    void aClosedStandardInputIsEmpty() throws Exception {
        Path script = Script.write(folder.resolve("closed"), "exec \"$1\" produce --dry-run <&-");

        Script run = Script.start(folder, environment(Map.of()), "", script, link.toString());

        assertThat(run.expect(0).out()).startsWith("dry run: 0 would be sent");
    }

    @Test
    void aMissingOrOldJavaGetsAPlainMessage() throws Exception {
        Script.write(folder.resolve("java 11/bin/java"), "echo 'openjdk version \"11.0.2\" 2019-01-15' >&2");
        Script.write(folder.resolve("java 8/bin/java"), "echo 'java version \"1.8.0_202\"' >&2");
        Path script = unpacked.resolve("waybill-" + VERSION + "/bin/waybill");
        Script noJava = Script.start(folder, Map.of("JAVA_HOME", "", "PATH", folder.toString()), "", script);

        assertThat(noJava.expect(2).err()).startsWith("waybill: no Java found").hasLineCount(1);
        assertThat(errorWithJavaAt("java 11")).contains("is Java 11.0.2. Install Java 17 or later");
        assertThat(errorWithJavaAt("java 8")).contains("is Java 1.8.0_202");
        assertThat(errorWithJavaAt("nowhere")).contains("JAVA_HOME", "no bin/java");
    }

    private static String errorWithJavaAt(String home) throws Exception {
        return waybill(Map.of("JAVA_HOME", folder.resolve(home).toString()), "--version")
                .expect(2)
                .err();
    }

    private static void assertQuiet(Script version) throws Exception {
        assertThat(version.expect(0).out()).isEqualTo(VERSION_LINE);
        assertThat(version.err()).isEmpty();
    }

    /** A process that has ended counts as alive until it is reaped, which in a container may be never. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    private static Script waybill(Map<String, String> variables, String... args) throws IOException {
        return Script.start(folder, environment(variables), "", link, args);
    }

    /** Unless a test says otherwise, the cache is a place where not even root can make a folder. */
    private static Map<String, String> environment(Map<String, String> variables) {
        var all = new HashMap<>(Map.of("JAVA_HOME", System.getProperty("java.home"), "XDG_CACHE_HOME", "/dev/null"));
        all.putAll(variables);
        return all;
    }

    private static void system(String program, String... args) throws Exception {
        Script.start(folder, Map.of(), "", program, args).expect(0);
    }

    private static List<Path> list(Path parent) throws IOException {
        try (Stream<Path> entries = Files.list(parent)) {
            return entries.toList();
        }
    }
}
