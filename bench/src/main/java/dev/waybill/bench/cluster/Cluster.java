package dev.waybill.bench.cluster;

import java.io.Closeable;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;

/** Running brokers, as the harness sees them. */
public interface Cluster extends Closeable {
    /** The {@code host:port} list of the plain-text listeners. */
    String bootstrapServers();

    /** Creates a topic, and waits until it can be written to. */
    void createTopic(String topic, int partitions) throws InterruptedException, ExecutionException;

    /** The sum of the topic's end offsets. */
    long records(String topic) throws InterruptedException, ExecutionException;

    /** Deletes a topic and its data. */
    void deleteTopic(String topic) throws InterruptedException, ExecutionException;

    /** The CPU time that the brokers have used; empty if they are not Apache Kafka. */
    Optional<Duration> cpu();
}
