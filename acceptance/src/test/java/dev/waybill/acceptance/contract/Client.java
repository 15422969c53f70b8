package dev.waybill.acceptance.contract;

import dev.waybill.WaybillProducer;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.Serializer;

/** The two producers, behind the constructors that they have in common. */
enum Client {
    WAYBILL,
    KAFKA;

    Producer<String, String> create(Map<String, Object> config) {
        return this == WAYBILL ? new WaybillProducer<>(config) : new KafkaProducer<>(config);
    }

    Producer<String, String> create(Properties config) {
        return this == WAYBILL ? new WaybillProducer<>(config) : new KafkaProducer<>(config);
    }

    Producer<String, String> create(Map<String, Object> config, Serializer<String> keys, Serializer<String> values) {
        return this == WAYBILL
                ? new WaybillProducer<>(config, keys, values)
                : new KafkaProducer<>(config, keys, values);
    }
}
