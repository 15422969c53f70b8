package dev.waybill.cli.perf;

import java.util.function.LongFunction;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Makes the records of a run from their numbers. */
record Records(String topic, @Nullable LongFunction<byte[]> keys, LongFunction<byte[]> values) {
    ProducerRecord<byte[], byte[]> make(long index) {
        return new ProducerRecord<>(topic, keys == null ? null : keys.apply(index), values.apply(index));
    }
}
