package dev.waybill.internal.plugin;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;

/**
 * Makes a sent record's headers refuse changes, as KafkaProducer does.
 *
 * <p>The switch is on a class outside Kafka's public API, so it is looked up rather than linked. Should a release drop
 * it, headers stay writable, which harms nothing: their bytes are copied before {@code send} returns.
 */
public final class ReadOnlyHeaders {
    private static final Class<?> KAFKA_HEADERS =
            new ProducerRecord<>("", "").headers().getClass();
    private static final MethodHandle SET_READ_ONLY = findSwitch();

    private ReadOnlyHeaders() {}

    /** From now on, adding or removing a header throws {@link IllegalStateException}. */
    public static void seal(Headers headers) {
        if (!KAFKA_HEADERS.isInstance(headers)) {
            return;
        }
        try {
            SET_READ_ONLY.invokeExact(headers);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException("Could not make the headers read-only", e);
        }
    }

    /** A sealed copy, which leaves the original as it is. */
    static Headers copyOf(Headers headers) {
        Headers copy = new ProducerRecord<>("", null, "", "", headers).headers();
        seal(copy);
        return copy;
    }

    private static MethodHandle findSwitch() {
        MethodType type = MethodType.methodType(void.class, Headers.class);
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(KAFKA_HEADERS, "setReadOnly", MethodType.methodType(void.class))
                    .asType(type);
        } catch (NoSuchMethodException | IllegalAccessException e) {
            return MethodHandles.empty(type);
        }
    }
}
