package dev.waybill.bench.cluster;

import dev.waybill.bench.plan.ClientSpec.Kind;
import dev.waybill.bench.plan.Destination;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps one cluster running at a time, for as long as workloads can use it. */
public final class Clusters implements Closeable {
    private final Certificate certificate;
    private @Nullable Cluster cluster;
    private @Nullable Destination running;

    /** Starts no cluster yet. */
    public Clusters() throws IOException, InterruptedException {
        certificate = new Certificate();
    }

    /** Makes this destination's cluster the current one, and returns whether that took a start of real, cold brokers. */
    public boolean moveTo(Destination destination) throws IOException {
        Destination wanted = destination == Destination.ONE_BROKER_TLS ? Destination.ONE_BROKER : destination;
        if (wanted == running) {
            return false;
        }
        stop();
        cluster = switch (destination) {
            case ONE_BROKER, ONE_BROKER_TLS -> new KafkaCluster(1, certificate);
            case THREE_BROKERS -> new KafkaCluster(3, certificate);
            case STUB_BROKER -> new StubBroker();
        };
        running = wanted;
        return cluster instanceof KafkaCluster;
    }

    /** The cluster that {@link #moveTo} chose. */
    public Cluster current() {
        if (cluster == null) {
            throw new IllegalStateException("No cluster is running");
        }
        return cluster;
    }

    /** The settings with which a client of this kind reaches the current cluster. */
    public List<String> settings(Destination destination, Kind kind) {
        if (destination != Destination.ONE_BROKER_TLS) {
            return List.of("bootstrap.servers=" + current().bootstrapServers());
        }
        String servers = "bootstrap.servers=" + ((KafkaCluster) current()).tlsBootstrapServers();
        return kind == Kind.LIBRDKAFKA
                ? List.of(servers, "security.protocol=SSL", "ssl.ca.location=" + certificate.pem())
                : List.of(
                        servers,
                        "security.protocol=SSL",
                        "ssl.truststore.type=PEM",
                        "ssl.truststore.location=" + certificate.pem());
    }

    private void stop() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
        cluster = null;
        running = null;
    }

    @Override
    public void close() throws IOException {
        try (certificate) {
            stop();
        }
    }
}
