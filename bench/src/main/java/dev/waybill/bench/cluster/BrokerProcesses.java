package dev.waybill.bench.cluster;

import dev.waybill.bench.plan.Destination;
import dev.waybill.sandbox.Sandbox;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** Starts and owns real Apache Kafka, set up to run at full speed, and the relays that delay traffic to it. */
final class BrokerProcesses implements Closeable {
    private static final Path MEMORY = Path.of("/dev/shm");

    private final Certificate certificate = new Certificate();
    private final List<Process> relays = new ArrayList<>();
    private final Sandbox sandbox;
    private final Brokers brokers;

    /** A single broker also gets a listener for each delay, if there is a {@code relay} program. */
    BrokerProcesses(int count, Optional<Path> relay) throws IOException, InterruptedException {
        Sandbox.Builder builder = builder(count).settings(certificate.brokerSettings());
        List<Destination> listeners = new ArrayList<>(List.of(Destination.ONE_BROKER_TLS));
        builder.listener(Destination.ONE_BROKER_TLS.name(), SecurityProtocol.SSL);
        if (count == 1 && relay.isPresent()) {
            addRelay(builder, Destination.ROUND_TRIP, relay.get(), "round-trip", Destination.ROUND_TRIP_MS);
            addRelay(builder, Destination.HELD_REPLIES, relay.get(), "hold", Destination.HOLD_MS);
            listeners.addAll(List.of(Destination.ROUND_TRIP, Destination.HELD_REPLIES));
        }
        sandbox = builder.start();
        Map<Destination, String> servers = new EnumMap<>(Destination.class);
        servers.put(count == 1 ? Destination.ONE_BROKER : Destination.THREE_BROKERS, sandbox.bootstrapServers());
        listeners.forEach(listener -> servers.put(listener, sandbox.bootstrapServers(listener.name())));
        brokers = new Brokers(
                sandbox.directBootstrapServers(),
                servers,
                certificate.pem().toString(),
                sandbox.brokers().stream().map(sandbox::pid).toList(),
                relays.stream().map(Process::pid).toList());
    }

    Brokers brokers() {
        return brokers;
    }

    private static Sandbox.Builder builder(int count) {
        Sandbox.Builder builder = Sandbox.builder()
                .brokers(count)
                // Large regions keep requests of a few megabytes out of the collector's slow path.
                .jvmOptions("-XX:+UseG1GC", "-Xms1g", "-Xmx1g", "-XX:G1HeapRegionSize=16m")
                .setting("log.retention.check.interval.ms", "500")
                .setting("log.initial.task.delay.ms", "0")
                .setting("log.segment.delete.delay.ms", "0")
                // Kafka's defaults. The sandbox's shorter ones would take a busy broker for a dead one.
                .setting("broker.heartbeat.interval.ms", "2000")
                .setting("broker.session.timeout.ms", "9000")
                .setting("replica.lag.time.max.ms", "30000");
        if (Files.isDirectory(MEMORY)) {
            return builder.dataDirectory(MEMORY);
        }
        System.err.println("There is no " + MEMORY + ", so the brokers write to disk, which may limit them.");
        return builder;
    }

    /** The broker advertises the relay's port, so no client can find a way around the delay. */
    private void addRelay(Sandbox.Builder builder, Destination listener, Path program, String mode, int delayMs) {
        builder.listener(listener.name(), SecurityProtocol.PLAINTEXT, brokerPort -> {
            try {
                Process relay = new ProcessBuilder(
                                program.toString(), mode, Integer.toString(delayMs), Integer.toString(brokerPort))
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
                relays.add(relay);
                return Integer.parseInt(relay.inputReader().readLine());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @Override
    public void close() throws IOException {
        try (certificate) {
            relays.forEach(Process::destroy);
            sandbox.close();
        }
    }
}
