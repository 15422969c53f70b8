package dev.waybill.agent.apps;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The worst kind of appender: it takes every logger's lines, Kafka's too, and holds a lock while it waits for each
 * one's acknowledgement. It is the standard error to which slf4j-simple writes.
 */
public final class UnguardedAppender extends PrintStream {
    private final CountDownLatch delivered = new CountDownLatch(1);
    private final KafkaProducer<String, String> producer;
    private final String topic;

    private UnguardedAppender(KafkaProducer<String, String> producer, String topic) {
        super(OutputStream.nullOutputStream());
        this.producer = producer;
        this.topic = topic;
    }

    /** Takes the servers, the log's topic, and a topic whose first use draws a warning from the network thread. */
    public static void main(String[] args) throws Exception {
        try (var producer = new KafkaProducer<String, String>(Settings.of(args[0]))) {
            var appender = new UnguardedAppender(producer, args[1]);
            System.setErr(appender);
            producer.send(new ProducerRecord<>(args[2], "first use")).get();
            appender.delivered.await();
        }
    }

    @Override
    public synchronized void println(String line) {
        try {
            producer.send(new ProducerRecord<>(topic, line)).get();
            delivered.countDown();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }
}
