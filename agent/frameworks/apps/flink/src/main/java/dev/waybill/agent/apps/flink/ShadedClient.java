package dev.waybill.agent.apps.flink;

import java.util.Map;

/** Sends one record with the shaded kafka-clients of Flink's SQL connector, which is not on the compiler's path. */
public final class ShadedClient {
    private static final String KAFKA = "org.apache.flink.kafka.shaded.org.apache.kafka.";

    private ShadedClient() {}

    /** Takes the servers, a topic, and a folder to ask for as a spool. */
    @SuppressWarnings("try") // Reflection leaves AutoCloseable as the only type to close it by.
    public static void main(String[] args) throws Exception {
        String serializer = KAFKA + "common.serialization.StringSerializer";
        Map<String, String> settings = Map.of(
                "bootstrap.servers",
                args[0],
                "key.serializer",
                serializer,
                "value.serializer",
                serializer,
                "waybill.spool.dir",
                args[2]);
        Class<?> producerClass = Class.forName(KAFKA + "clients.producer.KafkaProducer");
        Class<?> recordClass = Class.forName(KAFKA + "clients.producer.ProducerRecord");
        try (var producer =
                (AutoCloseable) producerClass.getConstructor(Map.class).newInstance(settings)) {
            Object record =
                    recordClass.getConstructor(String.class, Object.class).newInstance(args[1], "shaded");
            producerClass.getMethod("send", recordClass).invoke(producer, record);
        }
    }
}
