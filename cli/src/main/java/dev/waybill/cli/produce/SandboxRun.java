package dev.waybill.cli.produce;

import dev.waybill.cli.produce.report.OutcomeCounter;
import dev.waybill.cli.produce.send.Delivery;
import dev.waybill.cli.shell.Output;
import dev.waybill.sandbox.Sandbox;
import java.util.Set;
import org.apache.kafka.common.IsolationLevel;

/** {@code --sandbox}: a real broker for the length of one load, which is then checked against it. */
final class SandboxRun implements AutoCloseable {
    private static final int PARTITIONS = 3;

    private final Sandbox sandbox;
    private final Output err;
    private final ReadBack readBack = new ReadBack();

    SandboxRun(Output err) {
        this.err = err;
        err.println("Starting a sandbox: a throw-away Apache Kafka broker, which ends with this command.");
        sandbox = Sandbox.builder().start();
    }

    String address() {
        return sandbox.bootstrapServers();
    }

    void createTopic(String topic, int highestPartition) {
        sandbox.createTopic(topic, Math.max(PARTITIONS, Math.min(highestPartition + 1, 100)), 1);
    }

    /** The same delivery, with its records noted for {@link #readBack}. */
    Delivery observing(Delivery delivery) {
        return readBack.observing(delivery);
    }

    /** Reads everything with Kafka's own consumer, and makes the load a failure if that is not what was written. */
    void readBack(OutcomeCounter outcomes) {
        Set<String> topics = sandbox.admin()
                .listTopics()
                .names()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        for (String topic : topics) {
            sandbox.read(topic, IsolationLevel.READ_COMMITTED, readBack::found);
        }
        long found = readBack.recordsFound();
        err.println("Read back " + found + (found == 1 ? " record" : " records") + " with Kafka's own consumer.");
        readBack.discrepancy(outcomes.totals()).ifPresent(outcomes::error);
    }

    @Override
    public void close() {
        sandbox.close();
    }
}
