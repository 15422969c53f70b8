package dev.waybill.internal.metrics;

import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.metrics.Metrics;

/** Which client this is, and since when it runs. */
record AppInfo(long startTimeMs) implements Source {
    @Override
    public void register(Metrics metrics) {
        String version = Objects.toString(AppInfo.class.getPackage().getImplementationVersion(), "unknown");
        var group = new Group(metrics, "app-info", Map.of());
        group.constant("version", "The client and its version", "waybill-" + version);
        group.constant("commit-id", "Not recorded in Waybill's builds", "unknown");
        group.constant("start-time-ms", "When the producer was created", startTimeMs);
    }
}
