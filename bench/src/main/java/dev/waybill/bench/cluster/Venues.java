package dev.waybill.bench.cluster;

import dev.waybill.bench.plan.Contender.Kind;
import dev.waybill.bench.plan.Venue;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps one cluster running at a time, for as long as workloads can use it. */
public final class Venues implements Closeable {
    private final Certificate certificate;
    private @Nullable Cluster cluster;
    private @Nullable Venue running;

    /** Starts no cluster yet. */
    public Venues() throws IOException, InterruptedException {
        certificate = new Certificate();
    }

    /** Makes this venue's cluster the current one, and returns whether that took a start of real, cold brokers. */
    public boolean moveTo(Venue venue) throws IOException {
        Venue wanted = venue == Venue.ONE_BROKER_TLS ? Venue.ONE_BROKER : venue;
        if (wanted == running) {
            return false;
        }
        stop();
        cluster = switch (venue) {
            case ONE_BROKER, ONE_BROKER_TLS -> new KafkaCluster(1, certificate);
            case THREE_BROKERS -> new KafkaCluster(3, certificate);
            case STAND_IN -> new StandIn();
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
    public List<String> settings(Venue venue, Kind kind) {
        if (venue != Venue.ONE_BROKER_TLS) {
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
