package dev.waybill.agent.apps.opentelemetry;

import dev.waybill.WaybillProducer;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.instrumentation.kafkaclients.v2_6.KafkaTelemetry;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends a record through each of the two {@code send} methods, for OpenTelemetry's agent to see. */
public final class Traced {
    private Traced() {}

    /** Takes the servers, a topic, and the class to construct: KafkaProducer or WaybillProducer. */
    public static void main(String[] args) throws Exception {
        var config = new HashMap<String, Object>();
        config.put("bootstrap.servers", args[0]);
        config.put("client.id", "traced");
        config.put("key.serializer", StringSerializer.class);
        config.put("value.serializer", StringSerializer.class);
        Producer<String, String> producer =
                args[2].equals("KafkaProducer") ? new KafkaProducer<>(config) : tracedWaybillProducer(config);
        producer.send(new ProducerRecord<>(args[1], "first")).get();
        producer.send(new ProducerRecord<>(args[1], "second"), (stored, error) -> {})
                .get();
        producer.flush();
        // A topic's metrics are reported a moment after its first record, or as soon as somebody asks.
        System.out.println(producer.metrics().size() + " metrics");
        // Closing would withdraw the metrics before OpenTelemetry exports them, which it does as the JVM ends.
        System.exit(0);
    }

    private static Producer<String, String> tracedWaybillProducer(Map<String, Object> config) {
        KafkaTelemetry telemetry = KafkaTelemetry.create(GlobalOpenTelemetry.get());
        config.putAll(telemetry.metricConfigProperties());
        return telemetry.wrap(new WaybillProducer<String, String>(config));
    }
}
