package dev.waybill.agent.linked;

import dev.waybill.WaybillProducer;
import dev.waybill.internal.plugin.BorrowedSerializer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Makes the WaybillProducer that runs behind a KafkaProducer. */
public final class Engines {
    private Engines() {}

    /**
     * Takes the arguments of KafkaProducer's constructor. If it throws, they are still fit for that constructor.
     *
     * @return the values of the rewritten KafkaProducer's fields, by name
     */
    public static Map<String, Object> create(Map<String, Object> given, @Nullable Object key, @Nullable Object value) {
        ProducerConfig config = parse(given, key, value);
        refuseBatchAwarePartitioner(config);

        // Parsing numbers a producer that has no id, and the engine must not draw a second number.
        String clientId = config.getString(ProducerConfig.CLIENT_ID_CONFIG);
        var settings = new HashMap<>(given);
        settings.put(ProducerConfig.CLIENT_ID_CONFIG, clientId);

        var apiVersions = new ApiVersions();
        var constructed = new AtomicBoolean();
        var engine = new WaybillProducer<>(settings, borrow(key, constructed), borrow(value, constructed));
        constructed.set(true);
        return Map.of(
                "waybillEngine", engine, "clientId", clientId, "producerConfig", config, "apiVersions", apiVersions);
    }

    @SuppressWarnings("unchecked") // KafkaProducer's type arguments are erased by now.
    private static @Nullable Serializer<Object> borrow(@Nullable Object serializer, AtomicBoolean constructed) {
        return serializer == null ? null : new BorrowedSerializer<>((Serializer<Object>) serializer, constructed::get);
    }

    private static ProducerConfig parse(Map<String, Object> given, @Nullable Object key, @Nullable Object value) {
        var settings = new HashMap<>(given);
        if (key != null) {
            settings.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, key.getClass());
        }
        if (value != null) {
            settings.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, value.getClass());
        }
        try {
            return new ProducerConfig(settings);
        } catch (ConfigException mayQuoteASecret) {
            throw new ConfigException("its configuration is not valid, and KafkaProducer will say why");
        }
    }

    /** In 3.9 a sticky partitioner moves on only in {@code onNewBatch}, and would stay on one partition for ever. */
    private static void refuseBatchAwarePartitioner(ProducerConfig config) {
        Class<?> partitioner = config.getClass(ProducerConfig.PARTITIONER_CLASS_CONFIG);
        if (partitioner != null && hasOnNewBatch(Partitioner.class) && hasOnNewBatch(partitioner)) {
            throw new ConfigException(
                    "its partitioner, " + partitioner.getName() + ", relies on onNewBatch, which Waybill never calls");
        }
    }

    private static boolean hasOnNewBatch(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getName().equals("onNewBatch"))
                .anyMatch(method -> type.equals(Partitioner.class)
                        || !method.getDeclaringClass().equals(Partitioner.class));
    }
}
