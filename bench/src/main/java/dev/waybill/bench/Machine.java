package dev.waybill.bench;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Workload;
import dev.waybill.bench.run.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.common.utils.internals.AppInfoParser;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What this machine has to run clients with, and the part of the command line that changes it. */
final class Machine {
    /** Where {@code bench/run} has built the C programs. */
    static final Path TARGET = Path.of(System.getProperty("bench.target", "."));

    @Option(
            names = {"-J", "--jvm-option"},
            paramLabel = "OPTION",
            description = "One more option for every Java client; {name} becomes WORKLOAD-CLIENT.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = {"-W", "--waybill-jvm-option"},
            paramLabel = "OPTION",
            description = "The same for Waybill alone, such as a profiler's.")
    private List<String> waybillJvmOptions = new ArrayList<>();

    @Option(
            names = "--library",
            paramLabel = "PATH",
            converter = WaybillBuild.class,
            description = "Measure this build of Waybill instead: a jar, classes or a class path.")
    private @Nullable String library;

    @Option(
            names = "--baseline",
            paramLabel = "PATH",
            converter = WaybillBuild.class,
            description = "Measure this build of Waybill as well, in turns with the current one.")
    private @Nullable String baseline;

    @Option(
            names = "--disk",
            paramLabel = "DIR",
            description = "Where spools and their rivals are kept (bench/target).")
    private Path disk = TARGET;

    Launcher launcher() {
        return new Launcher(
                jvmOptions,
                waybillJvmOptions,
                Optional.ofNullable(library),
                Optional.ofNullable(baseline),
                built("librdkafka-driver"),
                java25Home(),
                disk);
    }

    Optional<Path> relay() {
        return built("delay-relay");
    }

    /** Whether the JVMs or the builds differ from those of the published method. */
    boolean isTrial() {
        return !jvmOptions.isEmpty() || !waybillJvmOptions.isEmpty() || library != null || baseline != null;
    }

    boolean hasBaseline() {
        return baseline != null;
    }

    boolean canStart(ClientSpec client) {
        return launcher().canStart(client);
    }

    /** Says why on standard error if it cannot. */
    boolean canRun(Workload workload) {
        String lacking = workload.load().virtualThreads() && java25Home().isEmpty()
                ? "JAVA25_HOME to name a JDK 25"
                : workload.load().destination().isRelayed() && relay().isEmpty() ? "Linux and a C compiler" : null;
        if (workload.usesDisk() && List.of("tmpfs", "ramfs", "").contains(fileSystem())) {
            lacking = "--disk to name a folder on a real disk";
        }
        if (lacking != null) {
            System.err.println("Skipping " + workload.name() + ", which needs " + lacking + ".");
        }
        return lacking == null;
    }

    /** Empty if the folder cannot be used. */
    String fileSystem() {
        try {
            return Files.getFileStore(disk).type();
        } catch (IOException missing) {
            return "";
        }
    }

    String describe() throws IOException {
        return "%s cores, %s %s; Java %s%s; Apache Kafka and KafkaProducer %s; %s."
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        System.getProperty("java.version"),
                        java25Home().isPresent()
                                ? ", and " + version(java25Home().get()) + " for virtual threads"
                                : "",
                        AppInfoParser.getVersion(),
                        launcher()
                                .librdkafkaVersion()
                                .map("librdkafka "::concat)
                                .orElse("without librdkafka"));
    }

    private static String version(Path javaHome) throws IOException {
        Properties release = new Properties();
        try (var lines = Files.newBufferedReader(javaHome.resolve("release"))) {
            release.load(lines);
        }
        return release.getProperty("JAVA_VERSION", "unknown").replace("\"", "");
    }

    private static Optional<Path> java25Home() {
        return Optional.ofNullable(System.getenv("JAVA25_HOME"))
                .map(Path::of)
                .filter(home -> Files.isExecutable(home.resolve("bin/java")));
    }

    private static Optional<Path> built(String program) {
        return Optional.of(TARGET.resolve(program)).filter(Files::isExecutable);
    }
}
