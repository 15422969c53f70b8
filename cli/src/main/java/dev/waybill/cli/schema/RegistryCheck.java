package dev.waybill.cli.schema;

import dev.waybill.schema.SchemaException;
import dev.waybill.schema.SchemaRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code waybill check} learns of a schema registry.
 *
 * @param detail the registry and the topic's schemas, or what went wrong
 * @param remedy what to change; null if the registry answers and accepts the login
 */
public record RegistryCheck(String detail, @Nullable String remedy) {
    /** Asks the registry, and changes nothing. The timeout holds unless the properties set their own. */
    public static RegistryCheck run(Map<String, String> properties, @Nullable String topic, Duration timeout) {
        Map<String, String> limited = new HashMap<>(properties);
        limited.putIfAbsent("schema.registry.http.connect.timeout.ms", Long.toString(timeout.toMillis()));
        limited.putIfAbsent("schema.registry.http.read.timeout.ms", Long.toString(timeout.toMillis()));
        try {
            SchemaRegistry registry = SchemaRegistry.of(limited);
            registry.check();
            StringBuilder detail = new StringBuilder(registry.toString());
            if (topic != null) {
                registry.describeLatest(topic + "-key")
                        .ifPresent(schema -> detail.append("; keys: ").append(schema));
                detail.append("; values: ")
                        .append(registry.describeLatest(topic + "-value").orElse("no subject " + topic + "-value"));
            }
            return new RegistryCheck(detail.toString(), null);
        } catch (SchemaException e) {
            return new RegistryCheck(
                    String.valueOf(e.getMessage()),
                    switch (e.kind()) {
                        case DOWN, SLOW ->
                            "Check that the schema registry runs at that address and that no firewall is in the way.";
                        case LOGIN_REFUSED ->
                            "Check basic.auth.user.info or bearer.auth.token, and that login's rights in the registry.";
                        case CONFIGURATION, SCHEMA -> "Correct the schema registry's address or properties.";
                    });
        }
    }
}
