package dev.waybill.bench.cluster;

import dev.waybill.bench.plan.ClientSpec;
import dev.waybill.bench.plan.Destination;
import java.io.Closeable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** Running brokers, as the harness sees them. */
public interface Cluster extends Closeable {
    /** The settings with which a client of this kind reaches the destination. */
    List<String> clientSettings(Destination destination, ClientSpec.Kind kind);

    /**
     * Creates a topic, and waits until it can be written to.
     *
     * @param keepsAll whether no segment is deleted, which {@link #counters} needs to tell the bytes stored
     */
    void createTopic(String topic, int partitions, boolean keepsAll) throws InterruptedException, ExecutionException;

    /** The sum of the topic's end offsets. */
    long records(String topic) throws InterruptedException, ExecutionException;

    /** Deletes a topic and its data. */
    void deleteTopic(String topic) throws InterruptedException, ExecutionException;

    /** Totals so far, of those that it can tell: {@code broker_cpu_ns}, {@code relay_cpu_ns}, {@code stored_bytes}. */
    Map<String, Long> counters(String topic) throws InterruptedException, ExecutionException;
}
