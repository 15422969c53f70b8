package dev.waybill.internal.plugin;

import java.util.function.BooleanSupplier;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Passes a serializer to a producer's constructor that must leave it open if it fails, because the agent then gives it
 * to KafkaProducer. The producer only closes this wrapper, and uses the serializer itself for all else.
 *
 * @param constructed whether the constructor has returned
 */
public record BorrowedSerializer<T>(Serializer<T> serializer, BooleanSupplier constructed) implements Serializer<T> {
    static <T> Serializer<T> unwrap(Serializer<T> given) {
        return given instanceof BorrowedSerializer<T> borrowed ? borrowed.serializer : given;
    }

    @Override
    public byte[] serialize(String topic, T data) {
        return serializer.serialize(topic, data);
    }

    @Override
    public void close() {
        if (constructed.getAsBoolean()) {
            serializer.close();
        }
    }
}
