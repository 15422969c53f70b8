package dev.waybill.internal.plugin;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what a constructor was given into a checked {@link ProducerConfig}. */
public final class Configs {
    private static final Logger LOG = LoggerFactory.getLogger(Configs.class);
    private static final String TWO_PHASE_COMMIT = "transaction.two.phase.commit.enable";
    private static final String ALLOCATION_STRATEGY = "buffer.memory.allocation.strategy";

    private Configs() {}

    /**
     * Applies Kafka's own defaults, range checks and config providers.
     *
     * @param given a map, or {@link Properties} whose defaults count too
     * @param key a serializer that takes the place of {@code key.serializer}
     * @param value a serializer that takes the place of {@code value.serializer}
     * @throws ConfigException if a setting is missing, invalid, or asks for two-phase commit
     */
    public static ProducerConfig parse(Map<?, ?> given, @Nullable Serializer<?> key, @Nullable Serializer<?> value) {
        Map<String, Object> settings = flatten(given);
        nameSerializer(settings, ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, key);
        nameSerializer(settings, ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, value);
        ProducerConfig config;
        try {
            config = new ProducerConfig(settings);
        } catch (ConfigException e) {
            refuseMistypedSecrets(settings);
            throw e;
        }
        reportUnsupported(config.originals());
        return config;
    }

    private static Map<String, Object> flatten(Map<?, ?> given) {
        var settings = new HashMap<String, Object>();
        if (given instanceof Properties properties) {
            for (String name : properties.stringPropertyNames()) {
                settings.put(name, properties.getProperty(name));
            }
        }
        for (Map.Entry<?, ?> entry : given.entrySet()) {
            if (!(entry.getKey() instanceof String name)) {
                throw new ConfigException("Configuration keys must be strings, and " + entry.getKey() + " is not");
            }
            settings.put(name, entry.getValue());
        }
        return settings;
    }

    private static void nameSerializer(Map<String, Object> settings, String name, @Nullable Serializer<?> instance) {
        if (instance != null) {
            settings.put(name, BorrowedSerializer.unwrap(instance).getClass());
        } else if (settings.get(name) == null) {
            throw new ConfigException("Set " + name + ", or pass a serializer to the constructor");
        }
    }

    /** Kafka's message for a secret of the wrong type quotes it, and YAML makes a number of a password of digits. */
    private static void refuseMistypedSecrets(Map<String, Object> settings) {
        for (ConfigDef.ConfigKey key : ProducerConfig.configDef().configKeys().values()) {
            Object value = settings.get(key.name);
            if (key.type == ConfigDef.Type.PASSWORD
                    && value != null
                    && !(value instanceof String || value instanceof Password)) {
                throw new ConfigException(key.name + " must be a string, not a "
                        + value.getClass().getSimpleName());
            }
        }
    }

    /** Reads the originals, because older kafka-clients do not define all of these keys. */
    private static void reportUnsupported(Map<String, Object> originals) {
        if (isTrue(originals.get(TWO_PHASE_COMMIT))) {
            throw new ConfigException("Waybill does not offer two-phase commit: remove " + TWO_PHASE_COMMIT);
        }
        if (originals.get(ALLOCATION_STRATEGY) != null) {
            LOG.warn("{} has no effect: Waybill's batches always grow on demand", ALLOCATION_STRATEGY);
        }
    }

    private static boolean isTrue(@Nullable Object value) {
        return Boolean.parseBoolean(String.valueOf(value).trim());
    }
}
