package dev.waybill.internal.metrics;

import dev.waybill.internal.support.Interleavings;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.stats.CumulativeSum;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class EventStatsInterleavingsTest {
    @Test
    void anEventThatFindsTheLockHeldReachesTheTotal() {
        MetricConfig config = new MetricConfig();
        Interleavings.explore(() -> {
            EventStats stats = new EventStats(new SampleWindows(2, 1000, 0));
            CumulativeSum total = stats.totalSum();

            Interleavings.race(() -> stats.add(1, 0), () -> stats.add(2, 0), stats::totalCount);

            Interleavings.check(total.measure(config, 0) == 3, "An event is missing");
        });
    }
}
