package dev.waybill.acceptance.security;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What the security tests share: the cluster, a topic each, and the three ways in which settings can turn out. */
@ExtendWith({SecureCluster.Shared.class, Secrets.class})
@Execution(ExecutionMode.CONCURRENT)
abstract class SecurityCase {
    final SecureCluster cluster;
    final String topic = Topics.uniqueName("secure");

    SecurityCase(SecureCluster cluster) {
        this.cluster = cluster;
    }

    /** Its timeouts are so long that a failure which a test sees cannot have waited for one. */
    Producer<String, String> producer(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("client.id", topic);
        all.put("max.block.ms", 600_000);
        all.put("delivery.timeout.ms", 600_000);
        return new WaybillProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    void createTopic() {
        cluster.kafka.createTopic(topic, 1, 1);
    }

    void send(Producer<String, String> producer, String value) throws Exception {
        producer.send(new ProducerRecord<>(topic, value)).get(60, SECONDS);
    }

    List<String> stored() {
        return Topics.values(cluster.kafka.read(topic));
    }

    void assertDelivers(Map<String, Object> settings) throws Exception {
        createTopic();
        try (Producer<String, String> producer = producer(settings)) {
            send(producer, "hello");
        }
        assertThat(stored()).containsExactly("hello");
    }

    /** Sends without pause until {@code enough}, and checks that every record is stored once, in order. */
    void assertDeliversUnderLoad(Map<String, Object> settings, Predicate<Producer<?, ?>> enough) throws Exception {
        createTopic();
        List<String> sent = new ArrayList<>();
        List<Future<?>> results = new ArrayList<>();
        try (Producer<String, String> producer = producer(settings)) {
            while (sent.isEmpty() || !enough.test(producer)) {
                for (int i = 0; i < 20; i++) {
                    String value = "record " + sent.size();
                    sent.add(value);
                    results.add(producer.send(new ProducerRecord<>(topic, value)));
                }
                // Stays some requests ahead of the replies, and no more.
                results.get(Math.max(0, results.size() - 100)).get(60, SECONDS);
            }
        }
        for (Future<?> result : results) {
            result.get();
        }
        assertThat(stored()).isEqualTo(sent);
    }

    AbstractThrowableAssert<?, Throwable> assertSendFails(Map<String, Object> settings) {
        try (Producer<String, String> producer = producer(settings)) {
            return assertSendFails(producer);
        }
    }

    AbstractThrowableAssert<?, Throwable> assertSendFails(Producer<String, String> producer) {
        Throwable thrown = catchThrowable(() -> send(producer, "refused"));
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        assertThat(DeliveryFailure.of(thrown).map(DeliveryFailure::outcome)).contains(Outcome.NOT_WRITTEN);
        Secrets.assertAbsentFrom(thrown);
        return assertThat(thrown.getCause());
    }

    AbstractThrowableAssert<?, Throwable> assertConstructionFails(Map<String, Object> settings) {
        Throwable thrown = catchThrowable(() -> producer(settings).close());
        assertThat(thrown).isInstanceOf(KafkaException.class);
        Secrets.assertAbsentFrom(thrown);
        return assertThat(thrown.getCause());
    }

    static double metric(Producer<?, ?> producer, String name) {
        return producer.metrics().entrySet().stream()
                .filter(metric -> metric.getKey().name().equals(name)
                        && metric.getKey().group().equals("producer-metrics"))
                .map(metric -> (Double) metric.getValue().metricValue())
                .findFirst()
                .orElseThrow();
    }
}
