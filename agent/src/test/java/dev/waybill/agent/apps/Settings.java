package dev.waybill.agent.apps;

import java.util.Properties;
import org.apache.kafka.common.serialization.StringSerializer;

/** A producer's settings, as an application would have them. */
final class Settings {
    private Settings() {}

    static Properties of(String servers, String... keysAndValues) {
        var settings = new Properties();
        settings.put("bootstrap.servers", servers);
        settings.put("key.serializer", StringSerializer.class);
        settings.put("value.serializer", StringSerializer.class);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            settings.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return settings;
    }
}
