package dev.waybill.sandbox.internal.topics;

import java.util.HashMap;
import java.util.Map;

/** What the sandbox's admin client and consumers have in common. */
final class ClientSettings {
    private ClientSettings() {}

    static Map<String, Object> of(String bootstrapServers, String clientId) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("bootstrap.servers", bootstrapServers);
        settings.put("client.id", clientId);
        // A request to a paused broker is given up in time to try another.
        settings.put("request.timeout.ms", 15_000);
        settings.put("retry.backoff.ms", 20);
        settings.put("reconnect.backoff.max.ms", 250);
        // No trace in the metrics of the application under test.
        settings.put("metric.reporters", "");
        settings.put("enable.metrics.push", false);
        return settings;
    }
}
