package dev.waybill.acceptance.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.Measurable;
import org.apache.kafka.common.metrics.MetricsContext;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.metrics.Monitorable;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.common.serialization.Serializer;

/** Plug-ins that write what happens to them in the {@link EventLog}. */
public final class Spies {
    private Spies() {}

    /** Notes its configuration, the cluster and its close, under its class's name. */
    public abstract static class Spy implements ClusterResourceListener {
        private EventLog eventLog;

        public void configure(Map<String, ?> config) {
            eventLog = EventLog.in(config);
            note("configured for " + config.get("client.id"));
        }

        @Override
        public void onUpdate(ClusterResource cluster) {
            // A listener that takes its time is the one that a record could overtake.
            LockSupport.parkNanos(20_000_000);
            note("in cluster " + cluster.clusterId());
        }

        public void close() {
            note("closed");
        }

        void reportTo(EventLog eventLog) {
            this.eventLog = eventLog;
        }

        void note(String event) {
            eventLog.note(getClass().getSimpleName() + " " + event);
        }
    }

    /** Adds a header, as schema registries do, and refuses the text "poison". */
    public static class Text extends Spy implements Serializer<String> {
        @Override
        public void configure(Map<String, ?> config, boolean isKey) {
            configure(config);
            note(isKey ? "is for keys" : "is for values");
        }

        @Override
        public byte[] serialize(String topic, Headers headers, String text) {
            if ("poison".equals(text)) {
                throw new SerializationException("poison");
            }
            note("serializes " + text);
            headers.add("serialized", null);
            return text == null ? null : text.getBytes(UTF_8);
        }

        @Override
        public byte[] serialize(String topic, String text) {
            throw new AssertionError("The overload with headers is the one to call");
        }
    }

    /** Takes the key as the partition's number. */
    public static class KeyAsPartition extends Spy implements Partitioner {
        @Override
        public int partition(String topic, Object key, byte[] keyBytes, Object value, byte[] bytes, Cluster cluster) {
            note("partitions " + value + " of " + bytes.length + " bytes among "
                    + cluster.availablePartitionsForTopic(topic).size());
            return Integer.parseInt((String) key);
        }
    }

    /** Appends "!" to each value. */
    public static class Exclaim extends Spy implements ProducerInterceptor<String, String> {
        @Override
        public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
            note("intercepts " + record.value());
            return new ProducerRecord<>(
                    record.topic(), record.partition(), record.key(), record.value() + "!", record.headers());
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception failure, Headers headers) {
            boolean sealed = catchThrowable(() -> headers.add("late", null)) instanceof IllegalStateException;
            note("hears " + (failure == null ? "success" : failure.getClass().getSimpleName()) + " of partition "
                    + metadata.partition() + " with " + headers.toArray().length + (sealed ? " sealed" : " open")
                    + " headers");
        }
    }

    /** Written before headers were passed to interceptors. It changes nothing. */
    public static class Watch extends Spy implements ProducerInterceptor<String, String> {
        @Override
        public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
            note("intercepts " + record.value());
            return record;
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception failure) {
            note("hears " + (failure == null ? "success" : failure.getClass().getSimpleName()));
        }
    }

    /** Throws from every call after its configuration. */
    public static class Faulty extends Watch {
        @Override
        public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
            throw new IllegalStateException("onSend");
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception failure) {
            throw new IllegalStateException("onAcknowledgement");
        }

        @Override
        public void close() {
            throw new IllegalStateException("close");
        }
    }

    /** Cannot be configured. */
    public static class Stillborn extends Watch {
        @Override
        public void configure(Map<String, ?> config) {
            throw new IllegalStateException("no licence");
        }

        @Override
        public void close() {}
    }

    /** Offers the metric "answer". */
    public static class Measured extends Watch implements Monitorable {
        @Override
        public void withPluginMetrics(PluginMetrics metrics) {
            Measurable answer = (config, now) -> 42;
            metrics.addMetric(metrics.metricName("answer", "", new LinkedHashMap<>(Map.of("own", "tag"))), answer);
        }
    }

    /** A metrics reporter. */
    public static class Reporter extends Spy implements MetricsReporter {
        @Override
        public void contextChange(MetricsContext context) {
            note("has context " + new TreeMap<>(context.contextLabels()));
        }

        @Override
        public void init(List<KafkaMetric> metrics) {
            metrics.forEach(this::metricChange);
        }

        @Override
        public void metricChange(KafkaMetric metric) {
            note("sees " + metric.metricName().group() + ":"
                    + metric.metricName().name());
        }

        @Override
        public void metricRemoval(KafkaMetric metric) {}
    }
}
