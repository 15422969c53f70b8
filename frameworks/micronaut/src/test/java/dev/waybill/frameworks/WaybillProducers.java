package dev.waybill.frameworks;

import dev.waybill.WaybillProducer;
import io.micronaut.configuration.kafka.DefaultProducerFactory;
import io.micronaut.configuration.kafka.ProducerFactory;
import io.micronaut.context.annotation.Replaces;
import jakarta.inject.Singleton;
import java.util.Properties;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.Serializer;

@Singleton
@Replaces(DefaultProducerFactory.class)
class WaybillProducers implements ProducerFactory {
    @Override
    public <K, V> Producer<K, V> createProducer(Properties config, Serializer<K> keys, Serializer<V> values) {
        return new WaybillProducer<>(config, keys, values);
    }
}
