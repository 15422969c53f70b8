package dev.waybill.bench.run;

import dev.waybill.bench.driver.Driver;
import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Starts clients' processes.
 *
 * @param moreJvmOptions given to every Java client, with {@code {name}} replaced by its workload's name and its own
 * @param librdkafkaDriver the compiled C driver, where there is one
 */
public record Launcher(List<String> moreJvmOptions, Optional<Path> librdkafkaDriver) {
    /** The JVM's usual collector, with a heap that neither grows nor faults in its pages during a measurement. */
    private static final List<String> JVM_OPTIONS = List.of("-XX:+UseG1GC", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");

    /** The options of every Java client. */
    public List<String> jvmOptions() {
        List<String> options = new ArrayList<>(JVM_OPTIONS);
        options.addAll(moreJvmOptions);
        return options;
    }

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

    Launcher withoutMoreJvmOptions() {
        return new Launcher(List.of(), librdkafkaDriver);
    }

    DriverProcess start(Workload workload, ClientSpec client, String topic, Path corpus) throws IOException {
        List<String> command = new ArrayList<>();
        if (!client.isJava()) {
            command.add(librdkafkaDriver.orElseThrow().toString());
        } else {
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            String name = workload.name() + "-" + client.name();
            jvmOptions().forEach(option -> command.add(option.replace("{name}", name)));
            command.addAll(List.of("-cp", System.getProperty("java.class.path"), Driver.class.getName()));
        }
        String threads = Integer.toString(workload.load().threads());
        command.addAll(List.of(client.kind().name(), topic, threads, corpus.toString()));
        command.addAll(client.settings());
        return new DriverProcess(client, command);
    }
}
