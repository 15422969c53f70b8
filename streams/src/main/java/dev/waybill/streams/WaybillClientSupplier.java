package dev.waybill.streams;

import dev.waybill.WaybillProducer;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/**
 * Gives Kafka Streams a {@link WaybillProducer}, and Kafka's own consumers and admin client. Pass one to the {@code
 * KafkaStreams} constructor, or name this class in {@code default.client.supplier}.
 */
public final class WaybillClientSupplier implements KafkaClientSupplier {
    /** Holds no state, so one supplier can serve many applications. */
    public WaybillClientSupplier() {}

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        return new WaybillProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return getConsumer(config);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return getConsumer(config);
    }
}
