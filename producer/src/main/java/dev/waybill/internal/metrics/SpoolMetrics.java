package dev.waybill.internal.metrics;

import dev.waybill.delivery.SpoolStatus;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.apache.kafka.common.metrics.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * What a spool holds.
 *
 * @param status lists only {@code topic}, if there is one
 * @param topic null for the whole spool
 */
record SpoolMetrics(
        Supplier<Optional<SpoolStatus>> status,
        @Nullable String topic,
        EventStats delivered,
        EventStats possiblyDuplicated)
        implements MetricSource {
    SpoolMetrics(Supplier<Optional<SpoolStatus>> status, @Nullable String topic, SampleWindows windows) {
        this(status, topic, new EventStats(windows), new EventStats(windows));
    }

    @Override
    public void register(Metrics metrics) {
        var group = topic == null
                ? MetricGroup.producer(metrics)
                : new MetricGroup(metrics, "producer-topic-metrics", Map.of("topic", topic));
        group.number(
                "spool-records",
                "Records on disk that wait to be delivered",
                () -> of(SpoolStatus.Topic::records).sum());
        group.number(
                "spool-bytes",
                "About what those records take on disk",
                () -> of(SpoolStatus.Topic::bytes).sum());
        group.number(
                "spool-oldest-age",
                "Seconds since the oldest of them was accepted, or 0",
                () -> of(held -> (double) held.oldestAge().toMillis() / 1000)
                        .max()
                        .orElse(0));
        group.number(
                "spool-set-aside-records",
                "Records on disk that were refused for good",
                () -> of(SpoolStatus.Topic::setAside).sum());
        group.sum("spool-delivered-total", "Records delivered from the spool", delivered);
        group.sum(
                "spool-possibly-duplicated-total",
                "Records sent again without proof that Kafka lacked them",
                possiblyDuplicated);
        if (topic == null) {
            group.number("spool-disk-bytes", "What the spool's files take", () -> whole(SpoolStatus::diskBytes));
            group.number("spool-damaged-bytes", "Bytes found damaged", () -> whole(SpoolStatus::damagedBytes));
            group.number(
                    "spool-full",
                    "1 while new records must wait for room, else 0",
                    () -> whole(spool -> spool.full() ? 1 : 0));
        }
    }

    private double whole(ToDoubleFunction<SpoolStatus> figure) {
        return status.get().stream().mapToDouble(figure).sum();
    }

    private DoubleStream of(ToDoubleFunction<SpoolStatus.Topic> figure) {
        return status.get().stream().flatMap(spool -> spool.topics().stream()).mapToDouble(figure);
    }
}
