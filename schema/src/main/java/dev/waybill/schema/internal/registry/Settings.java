package dev.waybill.schema.internal.registry;

import dev.waybill.schema.SchemaException;
import dev.waybill.schema.SchemaRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The registry's properties. Each is taken once, so that those left over can be refused. */
final class Settings {
    static final String PREFIX = "schema.registry.";

    private final Map<String, String> values = new TreeMap<>();
    private final Map<String, String> spellings = new HashMap<>();

    /** As in Confluent's clients, the properties of a login may be written with the prefix or without. */
    Settings(Map<String, String> properties) throws SchemaException {
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String given = property.getKey();
            if (SchemaRegistry.isProperty(given)) {
                String name = given.startsWith(PREFIX) ? given.substring(PREFIX.length()) : given;
                String other = values.put(name, property.getValue());
                if (other != null && !other.equals(property.getValue())) {
                    throw wrong(name + " and " + PREFIX + name + " differ; keep one");
                }
                spellings.put(name, given);
            }
        }
    }

    static SchemaException wrong(String message) {
        return new SchemaException(SchemaException.Kind.CONFIGURATION, message);
    }

    /** The value without the spaces around it, or an empty string. */
    String take(String name) {
        return Objects.requireNonNullElse(values.remove(name), "").strip();
    }

    String require(String name, String because) throws SchemaException {
        String value = take(name);
        if (value.isEmpty()) {
            throw wrong(because + " needs " + name);
        }
        return value;
    }

    Map<String, String> takeAll(Predicate<String> names) {
        Map<String, String> taken = new TreeMap<>(values);
        taken.keySet().removeIf(names.negate());
        values.keySet().removeIf(names);
        return taken;
    }

    Duration takeMillis(String name, Duration usual) throws SchemaException {
        String value = take(name);
        if (!value.isEmpty() && !value.matches("[1-9][0-9]{0,8}")) {
            throw wrong(PREFIX + name + " must be a number of milliseconds, from 1 up");
        }
        return value.isEmpty() ? usual : Duration.ofMillis(Long.parseLong(value));
    }

    void refuseTheRest() throws SchemaException {
        if (!values.isEmpty()) {
            throw wrong(values.keySet().stream().map(spellings::get).collect(Collectors.joining(", "))
                    + " would have no effect: not a property of the schema registry, or not of this kind of login");
        }
    }
}
