package dev.waybill.internal.metrics.telemetry;

import dev.waybill.internal.wire.GetTelemetrySubscriptions.Subscription;
import dev.waybill.internal.wire.PushTelemetry.Payload;
import dev.waybill.internal.wire.codec.Codec;
import dev.waybill.internal.wire.codec.Compression;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.zip.Deflater;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.stats.CumulativeSum;
import org.apache.kafka.common.metrics.stats.WindowedCount;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the metrics that a subscription names, and makes a push of them. For one thread at a time. */
final class TelemetryCollector {
    private static final Logger LOG = LoggerFactory.getLogger(TelemetryCollector.class);

    private record Reading(double value, long timeNs) {}

    private final Map<String, String> resource;
    private final Reading atStart;

    /** Each counter as it was last pushed. */
    private final Map<MetricName, Reading> pushed = new HashMap<>();

    TelemetryCollector(Map<String, String> resource, long startTimeMs) {
        this.resource = resource;
        this.atStart = new Reading(0, TimeUnit.MILLISECONDS.toNanos(startTimeMs));
    }

    Payload collect(Subscription subscription, Map<MetricName, KafkaMetric> metrics, long nowMs) {
        long nowNs = TimeUnit.MILLISECONDS.toNanos(nowMs);
        var out = new OtlpWriter(resource, nowNs);
        pushed.keySet().retainAll(metrics.keySet());
        for (KafkaMetric metric : metrics.values()) {
            String name = nameOf(metric.metricName());
            try {
                if (isWanted(name, subscription.prefixes()) && metric.metricValue() instanceof Number value) {
                    write(out, name, metric, value, nowNs, subscription.delta());
                }
            } catch (
                    Throwable e) { // The application's code may throw anything, and a push that never ends is the last.
                LOG.warn("{} is left out of the client telemetry, because reading it failed", name, e);
            }
        }
        return compressed(out.toByteArray(), subscription.compressionIds());
    }

    private void write(OtlpWriter out, String name, KafkaMetric metric, Number value, long nowNs, boolean delta) {
        Map<String, String> attributes = attributesOf(metric.metricName());
        if (isCounter(metric)) {
            Reading from = delta ? pushed.getOrDefault(metric.metricName(), atStart) : atStart;
            out.sum(name, attributes, value.doubleValue() - from.value(), from.timeNs(), delta);
            pushed.put(metric.metricName(), new Reading(value.doubleValue(), nowNs));
        } else {
            out.gauge(name, attributes, value);
        }
    }

    /** The two kinds that KafkaProducer pushes as sums. */
    private static boolean isCounter(KafkaMetric metric) {
        return metric.isMeasurable()
                && (metric.measurable() instanceof CumulativeSum || metric.measurable() instanceof WindowedCount);
    }

    private static boolean isWanted(String name, List<String> prefixes) {
        return prefixes.equals(List.of("*")) || prefixes.stream().anyMatch(name::startsWith);
    }

    /** {@code byte-total} of {@code producer-topic-metrics} is {@code org.apache.kafka.producer.topic.byte.total}. */
    private static String nameOf(MetricName name) {
        return "org.apache.kafka." + joined(name.group(), '.').replace(".metrics", "") + "." + joined(name.name(), '.');
    }

    private static Map<String, String> attributesOf(MetricName name) {
        var attributes = new TreeMap<String, String>();
        name.tags().forEach((tag, value) -> attributes.put(joined(tag, '_'), value));
        attributes.remove("client_id"); // The broker knows it.
        return attributes;
    }

    private static String joined(String words, char separator) {
        return words.toLowerCase(Locale.ROOT).replace('-', separator);
    }

    /** Gzip is the one codec that loads no native library for a few kilobytes. */
    private static Payload compressed(byte[] plain, Collection<Byte> accepted) {
        if (plain.length > 0 && accepted.contains((byte) Compression.GZIP.id())) {
            try (Codec gzip = Compression.GZIP.newCodec(Deflater.DEFAULT_COMPRESSION)) {
                ByteBuffer view = gzip.compress(plain, 0, plain.length);
                if (view != null) {
                    return new Payload(
                            Compression.GZIP,
                            ByteBuffer.allocate(view.remaining()).put(view).flip());
                }
            }
        }
        return new Payload(Compression.NONE, ByteBuffer.wrap(plain));
    }
}
