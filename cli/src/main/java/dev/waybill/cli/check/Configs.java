package dev.waybill.cli.check;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** Reads the settings of a broker or a topic. */
final class Configs {
    private Configs() {}

    /** Every setting that has a value, inherited ones included. Brokers give no value for a secret. */
    static Map<String, String> read(Admin admin, ConfigResource resource)
            throws ExecutionException, InterruptedException {
        return admin.describeConfigs(List.of(resource)).all().get().values().stream()
                .flatMap(config -> config.entries().stream())
                .filter(entry -> entry.value() != null)
                .collect(toMap(ConfigEntry::name, ConfigEntry::value));
    }
}
