package dev.waybill.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.sandbox.internal.Loopback;
import dev.waybill.sandbox.internal.proxy.Action;
import dev.waybill.sandbox.internal.proxy.Proxy;
import dev.waybill.sandbox.internal.proxy.Rule;
import dev.waybill.sandbox.internal.proxy.Selection;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/**
 * One broker of an earlier Kafka release, on loopback behind the sandbox's proxy. The sandbox itself cannot run these,
 * because 2.x needs ZooKeeper. Logs stay in {@code target/brokers}.
 */
final class OldBroker implements AutoCloseable {
    static final String PASSWORD = "sesame";

    private static final String LOGIN_MODULE = PlainLoginModule.class.getName() + " required";
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final int brokerPort = Loopback.claimFreePort();
    private final int proxyPort = Loopback.claimFreePort();
    private final int saslPort = Loopback.claimFreePort();
    private final Proxy proxy = new Proxy();
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final String classPath;
    private final Path home;

    private OldBroker(String release) throws IOException {
        classPath = Files.readString(Path.of("brokers", release, "target", "classpath"));
        home = Files.createTempDirectory(Files.createDirectories(Path.of("target", "brokers")), release + "-");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Starts the release whose class path the module {@code brokers/<release>} has written. */
    static OldBroker start(String release) throws Exception {
        var broker = new OldBroker(release);
        if (release.startsWith("2.")) {
            broker.startWithZooKeeper();
        } else {
            broker.startWithKRaft();
        }
        return broker;
    }

    /** A client's settings, to be added to. */
    Map<String, Object> client() {
        return new HashMap<>(Map.of("bootstrap.servers", address(proxyPort)));
    }

    /** The same, for the listener that wants a SASL login. */
    Map<String, Object> saslClient(String password) {
        return new HashMap<>(Map.of(
                "bootstrap.servers",
                address(saslPort),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN_MODULE + " username=alice password=" + password + ";"));
    }

    /** Lets the broker carry out the next requests of one kind, and closes the connection in place of each reply. */
    Rule loseReplies(int apiKey, int count) {
        return proxy.add(Selection.ALL.withApiKey(apiKey).withLimit(count), Action.DROP_REPLY);
    }

    @Override
    public void close() {
        proxy.close();
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private void startWithZooKeeper() throws IOException {
        int port = Loopback.claimFreePort();
        Path zooKeeper = write(
                "zookeeper.properties",
                Map.of(
                        "clientPortAddress",
                        Loopback.HOST,
                        "clientPort",
                        Integer.toString(port),
                        "admin.enableServer",
                        "false",
                        "dataDir",
                        home.resolve("zookeeper").toAbsolutePath().toString()));
        awaitPort(java("org.apache.zookeeper.server.ZooKeeperServerMain", zooKeeper.toString()), port);
        serve(settings(Map.of(
                "broker.id",
                "1",
                "listeners",
                "PLAINTEXT://" + address(brokerPort),
                "zookeeper.connect",
                address(port),
                "zookeeper.session.timeout.ms",
                "60000")));
    }

    private void startWithKRaft() throws IOException, InterruptedException {
        String controller = address(Loopback.claimFreePort());
        Path settings = settings(Map.of(
                "node.id",
                "1",
                "process.roles",
                "broker,controller",
                "listeners",
                "PLAINTEXT://" + address(brokerPort) + ",CONTROLLER://" + controller,
                "listener.security.protocol.map",
                "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT",
                "controller.listener.names",
                "CONTROLLER",
                "controller.quorum.voters",
                "1@" + controller));
        Process format =
                java("kafka.tools.StorageTool", "format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + settings);
        assertThat(format.waitFor())
                .as("the storage tool's status; see %s", home)
                .isZero();
        serve(settings);
    }

    private Path settings(Map<String, String> own) throws IOException {
        var settings = new HashMap<>(own);
        String sasl = ",SASL_PLAINTEXT://" + address(saslPort);
        settings.merge("listeners", sasl, String::concat);
        settings.put("advertised.listeners", "PLAINTEXT://" + address(proxyPort) + sasl);
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put(
                "listener.name.sasl_plaintext.plain.sasl.jaas.config", LOGIN_MODULE + " user_alice=" + PASSWORD + ";");
        settings.put("log.dirs", home.resolve("data").toAbsolutePath().toString());
        settings.put("log.cleaner.enable", "false");
        settings.put("transaction.state.log.min.isr", "1");
        for (String internal : List.of("offsets.topic", "transaction.state.log")) {
            settings.put(internal + ".num.partitions", "1");
            settings.put(internal + ".replication.factor", "1");
        }
        return write("server.properties", settings);
    }

    private void serve(Path settings) throws IOException {
        awaitPort(java("kafka.Kafka", settings.toString()), brokerPort);
        proxy.brokerUp(1, proxyPort, brokerPort);
        try (Admin admin = Admin.create(client())) {
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> !admin.describeCluster().nodes().get().isEmpty());
        }
    }

    private Path write(String name, Map<String, String> settings) throws IOException {
        var properties = new Properties();
        properties.putAll(settings);
        Path file = home.resolve(name).toAbsolutePath();
        try (var out = Files.newOutputStream(file)) {
            properties.store(out, null);
        }
        return file;
    }

    private Process java(String mainClass, String... arguments) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var command =
                new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m", mainClass));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(home.resolve(mainClass + ".log").toFile());
        builder.environment().put("CLASSPATH", classPath);
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    private void awaitPort(Process process, int port) {
        await().atMost(PATIENCE)
                .failFast("A process has ended; see " + home, () -> !process.isAlive())
                .ignoreExceptions()
                .untilAsserted(() -> {
                    try (var probe = new Socket()) {
                        probe.connect(Loopback.address(port));
                    }
                });
    }

    private static String address(int port) {
        return Loopback.HOST + ":" + port;
    }
}
