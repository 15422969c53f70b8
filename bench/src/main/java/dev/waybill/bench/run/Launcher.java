package dev.waybill.bench.run;

import dev.waybill.bench.driver.BacklogDriver;
import dev.waybill.bench.driver.Driver;
import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Workload;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Starts the processes that clients run in. In JVM options, {@code {name}} becomes the workload's and client's names.
 *
 * @param moreJvmOptions given to every Java client
 * @param waybillJvmOptions given to Waybill alone
 * @param library the class path of a build of Waybill to use instead of the one that this JVM has
 * @param baseline the class path of the build that baseline clients use
 * @param librdkafkaDriver the compiled C driver, where there is one
 * @param java25Home the JDK for workloads with virtual threads, where there is one
 * @param disk the folder under which clients keep their files
 */
public record Launcher(
        List<String> moreJvmOptions,
        List<String> waybillJvmOptions,
        Optional<String> library,
        Optional<String> baseline,
        Optional<Path> librdkafkaDriver,
        Optional<Path> java25Home,
        Path disk) {

    /**
     * The JVM's usual collector, with a heap that neither grows nor faults in its pages during a measurement. The JIT
     * compiler keeps its queue while a client waits for its turn, where by default it would drop it after 50 ms.
     */
    public static final List<String> JVM_OPTIONS =
            List.of("-XX:+UseG1GC", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", "-XX:TieredCompileTaskTimeout=60000");

    /** Whether this machine has what the client needs. */
    public boolean canStart(ClientSpec client) {
        return client.isJava() || librdkafkaDriver.isPresent();
    }

    /** The version of the librdkafka that the C driver links to, where there is one. */
    public Optional<String> librdkafkaVersion() throws IOException {
        if (librdkafkaDriver.isEmpty()) {
            return Optional.empty();
        }
        Process driver = new ProcessBuilder(librdkafkaDriver.get().toString(), "--version").start();
        try (BufferedReader output = driver.inputReader()) {
            return Optional.ofNullable(output.readLine());
        }
    }

    /** The same without the user's JVM options, for load that is not measured. */
    public Launcher withoutMoreJvmOptions() {
        return new Launcher(List.of(), List.of(), library, baseline, librdkafkaDriver, java25Home, disk);
    }

    /** Starts one process for these tunings of one kind of client. */
    DriverProcess start(Workload workload, List<ClientSpec> tunings, String topic, Scratch scratch) throws IOException {
        ClientSpec first = tunings.get(0);
        List<String> command = first.isJava()
                ? javaCommand(workload, first, JVM_OPTIONS, Driver.class, scratch)
                : new ArrayList<>(List.of(librdkafkaDriver.orElseThrow().toString()));
        String threads = Integer.toString(workload.load().threads());
        command.addAll(
                List.of(first.kind().name(), topic, threads, scratch.corpus().toString()));
        command.addAll(first.settings());
        for (ClientSpec further : tunings.subList(1, tunings.size())) {
            command.add(Driver.NEXT_TUNING);
            command.addAll(further.settings());
        }
        return new DriverProcess(tunings, command);
    }

    /** Starts the process of one step in the life of a backlog. */
    DriverProcess startStep(
            Workload workload, ClientSpec client, BacklogDriver.Step step, int heapMib, String topic, Scratch scratch)
            throws IOException {
        List<String> options = List.of("-XX:+UseG1GC", "-Xmx" + heapMib + "m", "-XX:+ExitOnOutOfMemoryError");
        List<String> command = javaCommand(workload, client, options, BacklogDriver.class, scratch);
        command.addAll(List.of(step.name(), topic, scratch.corpus().toString()));
        command.addAll(client.settings());
        return new DriverProcess(List.of(client), command);
    }

    private List<String> javaCommand(
            Workload workload, ClientSpec client, List<String> options, Class<?> main, Scratch scratch) {
        boolean virtual = workload.load().virtualThreads();
        Path home = virtual ? java25Home.orElseThrow() : Path.of(System.getProperty("java.home"));
        List<String> command = new ArrayList<>(List.of(home.resolve("bin/java").toString()));
        command.addAll(options);
        command.add("-D" + Driver.FOLDER + "=" + scratch.folder());
        command.addAll(moreJvmOptions);
        command.addAll(client.isOurs() ? waybillJvmOptions : List.of());
        command.replaceAll(option -> option.replace("{name}", workload.name() + "-" + client.name()));
        String classPath = (client.isBaseline() ? baseline : library)
                        .map(first -> first + File.pathSeparator)
                        .orElse("")
                + System.getProperty("java.class.path");
        command.addAll(List.of("-D" + Driver.VIRTUAL_THREADS + "=" + virtual, "-cp", classPath, main.getName()));
        return command;
    }
}
