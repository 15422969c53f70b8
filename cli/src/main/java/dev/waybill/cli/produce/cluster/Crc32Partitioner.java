package dev.waybill.cli.produce.cluster;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.jspecify.annotations.Nullable;

/** Places keys as librdkafka, and so kcat, does by default: by CRC-32, with null and empty keys going anywhere. */
public final class Crc32Partitioner implements Partitioner {
    @Override
    public int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes,
            Cluster cluster) {
        List<PartitionInfo> all = cluster.partitionsForTopic(topic);
        if (keyBytes == null || keyBytes.length == 0) {
            List<PartitionInfo> led = cluster.availablePartitionsForTopic(topic);
            List<PartitionInfo> choice = led.isEmpty() ? all : led;
            return choice.get(ThreadLocalRandom.current().nextInt(choice.size()))
                    .partition();
        }
        CRC32 crc = new CRC32();
        crc.update(keyBytes);
        return (int) (crc.getValue() % all.size());
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
}
