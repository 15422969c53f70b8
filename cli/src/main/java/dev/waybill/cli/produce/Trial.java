package dev.waybill.cli.produce;

import dev.waybill.cli.produce.report.Ledger;
import dev.waybill.cli.shell.Output;
import dev.waybill.sandbox.Sandbox;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.IsolationLevel;

/** {@code --sandbox}: a real broker for the length of one load, which is then checked against it. */
final class Trial implements AutoCloseable {
    private static final int PARTITIONS = 3;

    private final Sandbox sandbox;
    private final Output err;

    Trial(Output err) {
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

    /** Counts what Kafka's own consumer finds, and makes the load a failure if the ledger says otherwise. */
    void readBack(Ledger ledger) {
        Set<String> topics = sandbox.admin()
                .listTopics()
                .names()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        AtomicLong found = new AtomicLong();
        for (String topic : topics) {
            sandbox.read(topic, IsolationLevel.READ_COMMITTED, record -> found.incrementAndGet());
        }
        err.println("Read back " + found + (found.get() == 1 ? " record" : " records") + " with Kafka's own consumer.");
        Ledger.Totals totals = ledger.totals();
        if (found.get() < totals.written() || found.get() > totals.written() + totals.unknown()) {
            ledger.trouble("the sandbox holds " + found + " records, which is not what was counted");
        }
    }

    @Override
    public void close() {
        sandbox.close();
    }
}
