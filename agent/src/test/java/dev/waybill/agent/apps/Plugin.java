package dev.waybill.agent.apps;

import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Code that {@link PluginHost} loads. It aborts a record and commits two, of which one names the thread of the other's
 * callback, which tells the engines apart. Its producer stays open until it is closed.
 */
public final class Plugin implements AutoCloseable {
    private final KafkaProducer<String, String> producer;

    public Plugin(String servers, String topic, String name) {
        producer = new KafkaProducer<>(Settings.of(servers, "client.id", name, "transactional.id", name));
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, name + " aborted"));
        producer.flush();
        producer.abortTransaction();

        var thread = new CompletableFuture<String>();
        producer.beginTransaction();
        producer.send(
                new ProducerRecord<>(
                        topic, name + " sees " + producer.partitionsFor(topic).size() + " partition"),
                (stored, error) -> thread.complete(Thread.currentThread().getName()));
        producer.send(new ProducerRecord<>(topic, name + " is called back on " + thread.join()));
        producer.commitTransaction();
    }

    @Override
    public void close() {
        producer.close();
    }

    /** Constructs a producer with a partitioner that only kafka-clients 3.9 has. */
    public static final class Sticky implements AutoCloseable {
        public Sticky(String servers, String topic, String name) {
            String partitioner = "org.apache.kafka.clients.producer.UniformStickyPartitioner";
            new KafkaProducer<>(Settings.of(servers, "client.id", name, "partitioner.class", partitioner)).close();
        }

        @Override
        public void close() {}
    }
}
