package dev.waybill.acceptance.contract;

import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigData;
import org.apache.kafka.common.config.provider.ConfigProvider;

/** Runs inside the brokers, which all get the same settings, to put each in a rack of its own. */
public final class OwnRack implements ConfigProvider {
    static final Map<String, String> BROKER_SETTINGS = Map.of(
            "config.providers", "own",
            "config.providers.own.class", OwnRack.class.getName(),
            "broker.rack", "${own:rack}");

    @Override
    public ConfigData get(String path) {
        return new ConfigData(Map.of("rack", "rack-" + ProcessHandle.current().pid()));
    }

    @Override
    public ConfigData get(String path, Set<String> keys) {
        return get(path);
    }

    @Override
    public void configure(Map<String, ?> config) {}

    @Override
    public void close() {}
}
