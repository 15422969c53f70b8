package dev.waybill.simulation;

import dev.waybill.internal.metrics.ProducerMetrics;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.plugin.Plugins;
import dev.waybill.simulation.world.Payload;
import dev.waybill.simulation.world.SeededRandom;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;

/** Serializers and partitioners. They keep no state and cost more to configure than a whole run, so runs share them. */
public final class SharedPlugins {
    private static final Plugins<byte[], byte[]> PLAIN = build(Map.of());
    private static final Plugins<byte[], byte[]> PARTITIONING = build(Map.of("partitioner.class", ByKeyOrNumber.class));

    private SharedPlugins() {}

    public static Plugins<byte[], byte[]> draw(SeededRandom random) {
        return random.oneIn(8) ? PARTITIONING : PLAIN;
    }

    private static Plugins<byte[], byte[]> build(Map<String, Object> more) {
        Map<String, Object> given = new HashMap<>(more);
        given.put("bootstrap.servers", "bootstrap.invalid:9092");
        given.put("metric.reporters", "");
        ByteArraySerializer bytes = new ByteArraySerializer();
        ProducerConfig config = Configs.parse(given, bytes, bytes);
        return new Plugins<>(config, "simulated", bytes, bytes, new ProducerMetrics(config, "simulated"));
    }

    /** An application's partitioner, which places keys where Kafka does. */
    public static final class ByKeyOrNumber implements Partitioner {
        @Override
        public int partition(
                String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
            int hash = keyBytes != null
                    ? Utils.toPositive(Utils.murmur2(keyBytes))
                    : Payload.id(ByteBuffer.wrap(valueBytes));
            return hash % cluster.partitionsForTopic(topic).size();
        }

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }
}
