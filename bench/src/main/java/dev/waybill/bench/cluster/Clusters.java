package dev.waybill.bench.cluster;

import dev.waybill.bench.plan.Destination;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has one cluster at a time, for as long as workloads can use it. It prefers one that another process keeps running. */
public final class Clusters implements Closeable {
    private final Path folder;
    private final Optional<Path> relay;
    private @Nullable Cluster cluster;
    private int kafkaBrokers = -1;

    /**
     * Starts no cluster yet.
     *
     * @param folder where shared clusters are described
     * @param relay the program that delays traffic, if it has been built
     */
    public Clusters(Path folder, Optional<Path> relay) {
        this.folder = folder;
        this.relay = relay;
    }

    /** Makes this destination's cluster the current one, and returns whether that took a start of real, cold brokers. */
    public boolean moveTo(Destination destination) throws IOException, InterruptedException {
        if (destination.kafkaBrokers() == kafkaBrokers) {
            return false;
        }
        close();
        kafkaBrokers = destination.kafkaBrokers();
        if (destination == Destination.STUB_BROKER) {
            cluster = new StubBroker();
            return false;
        }
        Optional<Brokers> shared = Brokers.ifRunning(description());
        if (shared.isPresent()) {
            cluster = new KafkaCluster(shared.get(), () -> {});
            return false;
        }
        BrokerProcesses processes = new BrokerProcesses(kafkaBrokers, relay);
        cluster = new KafkaCluster(processes.brokers(), processes);
        return true;
    }

    /** The cluster that {@link #moveTo} chose. */
    public Cluster current() {
        if (cluster == null) {
            throw new IllegalStateException("No cluster is running");
        }
        return cluster;
    }

    /** Lets other processes use the current cluster, which must be Apache Kafka, until this one ends. */
    public void share() throws IOException {
        description().toFile().deleteOnExit();
        ((KafkaCluster) current()).brokers().describeIn(description());
    }

    private Path description() {
        return folder.resolve("brokers-" + kafkaBrokers + ".json");
    }

    @Override
    public void close() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
        cluster = null;
        kafkaBrokers = -1;
    }
}
