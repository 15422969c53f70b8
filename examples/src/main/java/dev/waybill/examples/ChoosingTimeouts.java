package dev.waybill.examples;

import dev.waybill.WaybillProducer;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Two ways to choose the timeouts, from how long the application can wait. */
public final class ChoosingTimeouts {
    private ChoosingTimeouts() {}

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        Properties config = args.length > 2 && args[2].equals("patient") ? patient() : impatient();
        config.put("bootstrap.servers", args[0]);
        try (Producer<String, String> producer =
                new WaybillProducer<>(config, new StringSerializer(), new StringSerializer())) {
            // get needs no timeout of its own, because delivery.timeout.ms bounds every wait.
            System.out.println("Stored at "
                    + producer.send(new ProducerRecord<>(args[1], "order-1", "paid"))
                            .get());
        }
    }

    /** For a web request, which would rather fail than hang. */
    static Properties impatient() {
        Properties config = new Properties();
        config.put("delivery.timeout.ms", "3000"); // A verdict within 3 s, whatever happens.
        config.put("request.timeout.ms", "1000"); // Time to try again if a broker falls silent.
        config.put("max.block.ms", "1000"); // The longest that send holds the thread.
        return config;
    }

    /** For a pipeline, which would rather slow down than give up. */
    static Properties patient() {
        Properties config = new Properties();
        config.put("delivery.timeout.ms", "900000"); // Sit out an outage of 15 minutes.
        config.put("max.block.ms", "900000"); // Meanwhile, a full buffer holds the source back.
        return config;
    }
}
