package dev.waybill.examples;

import dev.waybill.WaybillProducer;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;

/** Publishes price changes that survive the loss of a broker. The topic needs {@code min.insync.replicas=2}. */
public final class DurablePrices {
    private DurablePrices() {}

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        String topic = args[1];
        Properties config = new Properties();
        config.put("bootstrap.servers", args[0]);
        config.put("key.serializer", StringSerializer.class.getName());
        config.put("value.serializer", StringSerializer.class.getName());
        config.put("acks", "all"); // The default: every in-sync replica has the record.
        config.put("waybill.min.copies", "2"); // Refuse a topic where that could mean one replica.

        Producer<String, String> producer = new WaybillProducer<>(config); // was: new KafkaProducer<>(config)
        try (producer) {
            // Records with one key stay in order, so there is no need to wait between them.
            Future<RecordMetadata> cut = producer.send(new ProducerRecord<>(topic, "kettle", "24.90"));
            Future<RecordMetadata> rise = producer.send(new ProducerRecord<>(topic, "kettle", "27.50"));

            System.out.println("Stored at " + cut.get() + " and " + rise.get());
        }
    }
}
