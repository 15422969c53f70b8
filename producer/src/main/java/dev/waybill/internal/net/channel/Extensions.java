package dev.waybill.internal.net.channel;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Creates and closes the security classes that a user names in the configuration. */
public final class Extensions {
    private Extensions() {}

    /** What these classes are configured with: Kafka's settings parsed and with defaults, and any others as given. */
    public static Map<String, Object> settings(AbstractConfig config) {
        Map<String, Object> settings = new HashMap<>(config.originals());
        settings.putAll(config.values());
        return settings;
    }

    /** A new, unconfigured instance of the class that {@code setting} names, or null if it names none. */
    public static <T> @Nullable T create(AbstractConfig config, String setting, Class<T> type) {
        Class<?> named = config.getClass(setting);
        return named == null ? null : create(named, setting, type);
    }

    public static <T> T create(Class<?> named, String setting, Class<T> type) {
        if (!type.isAssignableFrom(named)) {
            throw new ConfigException(setting, named.getName(), "it does not implement " + type.getName());
        }
        try {
            return type.cast(named.getDeclaredConstructor().newInstance());
        } catch (ReflectiveOperationException e) {
            ConfigException failure = new ConfigException(
                    setting, named.getName(), "it needs a public constructor without arguments that succeeds");
            failure.initCause(e);
            throw failure;
        }
    }

    /** Closes one thing, so that its failure does not keep the next open. */
    public static void close(AutoCloseable extension) {
        try {
            extension.close();
        } catch (Exception e) {
            LoggerFactory.getLogger(Extensions.class).warn("A security plug-in failed to close", e);
        }
    }
}
