package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.waybill.acceptance.support.Clusters;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Sandbox;
import dev.waybill.sandbox.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a subclass once for each {@link Client}, with a client id and a topic of its own, and closes its producers. */
@ParameterizedClass
@EnumSource(Client.class)
@Execution(ExecutionMode.CONCURRENT)
abstract class Contract {
    /** Longer than any test, so that a record leaves only when something other than time sends it. */
    static final int LONG_LINGER_MS = 600_000;

    /** For what should happen soon, even on a loaded machine. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    @Parameter
    Client client;

    final String clientId = Topics.uniqueName("contract");
    final EventLog eventLog = new EventLog();
    private final List<Producer<?, ?>> producers = new ArrayList<>();
    private String topic;

    Sandbox kafka() {
        return Clusters.single();
    }

    String createTopic() {
        return Topics.create(kafka(), 3);
    }

    /** This test's topic. */
    String topic() {
        if (topic == null) {
            topic = createTopic();
        }
        return topic;
    }

    /** A working configuration, with these keys and values added. */
    Map<String, Object> config(Object... keysAndValues) {
        var config = new HashMap<String, Object>();
        config.put("bootstrap.servers", kafka().bootstrapServers());
        config.put("client.id", clientId);
        config.put("key.serializer", StringSerializer.class);
        config.put("value.serializer", StringSerializer.class.getName());
        config.put(EventLog.KEY, eventLog);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            config.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return config;
    }

    Producer<String, String> producer(Object... keysAndValues) {
        return closeLater(client.create(config(keysAndValues)));
    }

    /** A producer that is connected and knows the topic, so that a short timeout is not spent on starting up. */
    Producer<String, String> warmProducer(Object... keysAndValues) {
        Producer<String, String> producer = producer(keysAndValues);
        String name = topic();
        eventually()
                .ignoreException(TimeoutException.class)
                .until(() -> !producer.partitionsFor(name).isEmpty());
        return producer;
    }

    Producer<String, String> closeLater(Producer<String, String> producer) {
        producers.add(producer);
        return producer;
    }

    /** A record for partition 0. */
    ProducerRecord<String, String> record(String value) {
        return new ProducerRecord<>(topic(), 0, "key", value);
    }

    List<String> stored() {
        return Topics.values(kafka().read(topic()));
    }

    /** This test's requests of one kind. */
    Traffic requests(Api api) {
        return kafka().proxy().client(clientId).api(api);
    }

    static ConditionFactory eventually() {
        return await().atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20));
    }

    static Throwable failureOf(Future<?> future) {
        Throwable thrown = catchThrowable(future::get);
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }

    static double metric(Producer<?, ?> producer, String name) {
        return metric(producer, "producer-metrics", name);
    }

    static double metric(Producer<?, ?> producer, String group, String name) {
        return producer.metrics().values().stream()
                .filter(metric -> metric.metricName().group().equals(group))
                .filter(metric -> metric.metricName().name().equals(name))
                .map(metric -> (Double) metric.metricValue())
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("No metric " + name + " in " + group));
    }

    @AfterEach
    void closeProducers() {
        Thread.interrupted();
        producers.forEach(producer -> producer.close(Duration.ZERO));
    }
}
