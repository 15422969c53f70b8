package dev.waybill.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.utils.Utils;

class Murmur2Test {
    @Property(tries = 2_000, seed = "8")
    void placesKeysWhereKafkaProducerDoes(
            @ForAll byte[] key,
            @ForAll @IntRange(max = 7) int offset,
            @ForAll @IntRange(min = 1, max = 10_000) int partitions) {
        byte[] padded = new byte[offset + key.length + 3];
        Arrays.fill(padded, (byte) 0xa5);
        System.arraycopy(key, 0, padded, offset, key.length);

        assertThat(Murmur2.hash(padded, offset, key.length)).isEqualTo(Utils.murmur2(key));
        assertThat(Murmur2.partition(padded, offset, key.length, partitions))
                .isEqualTo(BuiltInPartitioner.partitionForKey(key, partitions));
    }
}
