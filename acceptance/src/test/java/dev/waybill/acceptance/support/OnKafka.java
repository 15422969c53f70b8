package dev.waybill.acceptance.support;

import dev.waybill.WaybillProducer;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.Traffic;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * A test with a topic, producers and faults of its own on a shared cluster, so that it can run beside others. The topic
 * and the producers' client id are both called {@link #name}. Settings are written {@code "key=value"}.
 */
@Execution(ExecutionMode.CONCURRENT)
public abstract class OnKafka {
    /** How long to wait for what must happen. Only a failing test waits this long. */
    protected static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Map<Sandbox, Boolean> warm = new ConcurrentHashMap<>();

    protected final String name = Topics.uniqueName("test");
    protected final Sandbox kafka;

    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

    protected OnKafka() {
        this(Clusters.single());
    }

    protected OnKafka(Sandbox kafka) {
        this.kafka = kafka;
        warm.computeIfAbsent(kafka, OnKafka::warmUp);
    }

    @AfterEach
    final void closeResources() throws Exception {
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }

    protected final <T extends AutoCloseable> T closeLater(T resource) {
        resources.addFirst(resource);
        return resource;
    }

    protected final void createTopic(int partitions, String... configs) {
        kafka.createTopic(name, partitions, kafka.brokers().size(), parse(configs));
    }

    protected final WaybillProducer<String, String> producer(String... settings) {
        return producer(new StringSerializer(), settings);
    }

    protected final <T> WaybillProducer<T, T> producer(Serializer<T> serializer, String... settings) {
        WaybillProducer<T, T> producer = new WaybillProducer<>(settings(settings), serializer, serializer);
        closeLater(() -> producer.close(Duration.ZERO));
        return producer;
    }

    /** A producer that has its connection and id, and has written "first" to partition 0. */
    protected final WaybillProducer<String, String> connectedProducer(String... settings) {
        WaybillProducer<String, String> producer = producer(settings);
        written(producer.send(record(0, "first")));
        return producer;
    }

    protected final Map<String, Object> settings(String... settings) {
        Map<String, Object> all =
                new HashMap<>(Map.of("bootstrap.servers", kafka.bootstrapServers(), "client.id", name));
        all.putAll(parse(settings));
        return all;
    }

    /** This test's requests of one kind. */
    protected final Traffic requests(Api api) {
        return kafka.proxy().client(name).api(api);
    }

    protected final Traffic produces() {
        return requests(Api.PRODUCE);
    }

    protected final ProducerRecord<String, String> record(String value) {
        return new ProducerRecord<>(name, value);
    }

    protected final ProducerRecord<String, String> record(int partition, String value) {
        return new ProducerRecord<>(name, partition, null, value);
    }

    /** The topic's values, as Kafka's own consumer reads them. */
    protected final List<String> stored() {
        return Topics.values(kafka.read(name));
    }

    protected static RecordMetadata written(Future<RecordMetadata> future) {
        return resultOf(future);
    }

    protected static <T> T resultOf(Future<T> future) {
        try {
            return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | InterruptedException | java.util.concurrent.TimeoutException e) {
            throw new AssertionError("Expected success", e);
        }
    }

    protected static double metric(Producer<?, ?> producer, String name) {
        return producer.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals(name))
                .mapToDouble(metric -> (Double) metric.metricValue())
                .findFirst()
                .orElseThrow();
    }

    protected static ConditionFactory await() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread();
    }

    /** "0", "1" and so on, padded to a length. */
    protected static List<String> numbered(int count, int length) {
        return IntStream.range(0, count)
                .mapToObj(i ->
                        i + ".".repeat(Math.max(0, length - Integer.toString(i).length())))
                .toList();
    }

    private static Map<String, String> parse(String... settings) {
        Map<String, String> parsed = new HashMap<>();
        for (String setting : settings) {
            int equals = setting.indexOf('=');
            parsed.put(setting.substring(0, equals), setting.substring(equals + 1));
        }
        return parsed;
    }

    /** A cluster's first write loads classes and draws producer ids, which no test's short timeout should pay for. */
    private static boolean warmUp(Sandbox kafka) {
        String topic = Topics.create(kafka, kafka.brokers().size());
        try (Producer<String, String> producer = new WaybillProducer<>(
                Map.of("bootstrap.servers", kafka.bootstrapServers()),
                new StringSerializer(),
                new StringSerializer())) {
            for (int partition = 0; partition < kafka.brokers().size(); partition++) {
                written(producer.send(new ProducerRecord<>(topic, partition, null, "warm")));
            }
        }
        return true;
    }
}
