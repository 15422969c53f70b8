package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.acceptance.support.Clusters;
import dev.waybill.acceptance.support.LogCapture;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the two producers are compared directly, and where Waybill means to differ. */
@Execution(ExecutionMode.CONCURRENT)
@SuppressWarnings("try") // A fault acts for the length of its block without being named in it.
class DifferencesTest {
    private final String clientId = Topics.uniqueName("differences");

    @Test
    void metricsAreKafkasAndTheOutcomesAndStalls() throws Exception {
        String topic = Topics.create(Clusters.single(), 1);
        Set<String> kafkas = metricsOf(Client.KAFKA, topic);
        Set<String> waybills = metricsOf(Client.WAYBILL, topic);

        assertThat(onlyIn(kafkas, waybills)).isEmpty();
        assertThat(onlyIn(waybills, kafkas))
                .containsExactly(
                        "buffered-records",
                        "record-not-written-total",
                        "record-unknown-total",
                        "record-written-total",
                        "stall-age",
                        "stall-count");
    }

    @Test
    void eachOutcomeIsCounted() throws Exception {
        String topic = Topics.create(Clusters.single(), 1);
        try (var producer = Client.WAYBILL.create(config("retries", 0))) {
            for (int i = 0; i < 3; i++) {
                producer.send(new ProducerRecord<>(topic, "written")).get();
            }
            producer.send(new ProducerRecord<>(topic, "x".repeat(2_000_000)));
            producer.send(new ProducerRecord<>(topic, "x".repeat(2_000_000)));
            try (Fault unused =
                    Clusters.single().proxy().client(clientId).api(Api.PRODUCE).dropReply()) {
                producer.send(new ProducerRecord<>(topic, "unknown"));
                producer.flush();
            }

            assertThat(Contract.metric(producer, "record-written-total")).isEqualTo(3);
            assertThat(Contract.metric(producer, "record-not-written-total")).isEqualTo(2);
            assertThat(Contract.metric(producer, "record-unknown-total")).isOne();
            assertThat(Contract.metric(producer, "record-error-total")).isEqualTo(3);
        }
    }

    @Test
    void keysGoToTheSamePartitions() throws Exception {
        String topic = Topics.create(Clusters.single(), 7);
        var random = new Random(7);
        List<String> keys = IntStream.range(0, 500)
                .mapToObj(i -> new String(random.ints(i % 20, 1, 0x800).toArray(), 0, i % 20))
                .toList();

        assertThat(partitionsOf(Client.WAYBILL, topic, keys)).isEqualTo(partitionsOf(Client.KAFKA, topic, keys));
    }

    @ParameterizedTest
    @CsvSource("buffer.memory.allocation.strategy, full")
    void aKeyWithoutEffectIsWarnedAboutByName(String key, String value) {
        try (LogCapture log = LogCapture.start()) {
            Client.WAYBILL.create(config(key, value)).close();

            assertThat(log.warnings(key)).singleElement().asString().contains("has no effect");
        }
    }

    @Test
    void eachOfSeveralBadTimestampsInABatchKeepsItsOwnExceptionType() {
        assertThat(failuresOfTwoBadTimestamps(Client.KAFKA)).hasOnlyElementsOfType(InvalidRecordException.class);
        assertThat(failuresOfTwoBadTimestamps(Client.WAYBILL)).hasOnlyElementsOfType(InvalidTimestampException.class);
    }

    @Test
    void twoPhaseCommitIsRefusedByName() {
        Map<String, Object> config = config("transaction.two.phase.commit.enable", true);
        config.put("transactional.id", clientId);

        assertThatThrownBy(() -> Client.WAYBILL.create(config))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("transaction.two.phase.commit.enable");
    }

    @Test
    void theSetUpTimeoutCoversMoreThanTheTcpHandshake() throws Exception {
        String topic = Topics.create(Clusters.single(), 1);
        Map<String, Object> config = config("socket.connection.setup.timeout.ms", 200);
        config.put("request.timeout.ms", 600_000);
        config.put("max.block.ms", 45_000); // Three set-ups at the default timeouts would take longer.

        try (Fault held = Clusters.single()
                        .proxy()
                        .client(clientId)
                        .api(Api.API_VERSIONS)
                        .times(3)
                        .holdRequest();
                var producer = Client.WAYBILL.create(config)) {
            assertThat(producer.send(new ProducerRecord<>(topic, "a")).get().offset())
                    .isZero();
            assertThat(held.hits()).isEqualTo(3);
        }
    }

    @Test
    void theRebootstrapTriggerAlsoEndsAMetadataRequestThatIsOut() throws Exception {
        String topic = Topics.create(Clusters.single(), 1);
        Map<String, Object> config = config("metadata.recovery.rebootstrap.trigger.ms", 1000);
        config.putAll(Map.of("metadata.max.age.ms", 100, "request.timeout.ms", 600_000));
        Traffic metadata = Clusters.single().proxy().client(clientId).api(Api.METADATA);

        try (var producer = Client.WAYBILL.create(config)) {
            producer.partitionsFor(topic);
            try (Fault held = metadata.once().holdRequest()) {
                held.awaitHit();
                try (Fault later = metadata.count()) {
                    Contract.eventually().until(() -> later.hits() > 0);
                }
            }
        }
    }

    @Test
    void aTopicNameThatNoRequestCanCarryIsRefusedAndHoldsUpNoOther() throws Exception {
        String topic = Topics.create(Clusters.single(), 1);
        try (var producer = Client.WAYBILL.create(config("max.block.ms", 20_000))) {
            assertThat(Contract.failureOf(producer.send(new ProducerRecord<>("x".repeat(40_000), topic))))
                    .isInstanceOf(InvalidTopicException.class);
            assertThat(producer.send(new ProducerRecord<>(topic, "a")).get().offset())
                    .isZero();
        }
    }

    @Test
    void aStuckClusterListenerHoldsNoSendUpForGood() throws Exception {
        String topic = Topics.create(Clusters.single(), 1);
        var stuck = new StuckListener();
        var producer = Client.WAYBILL.create(config("max.block.ms", 500), new StringSerializer(), stuck);
        try {
            Contract.eventually()
                    .ignoreException(TimeoutException.class)
                    .until(() -> !producer.partitionsFor(topic).isEmpty());
            var sent = CompletableFuture.supplyAsync(() -> producer.send(new ProducerRecord<>(topic, "a")));

            assertThat(sent).succeedsWithin(Contract.PATIENCE);
            assertThat(sent.get().get().offset()).isZero();
            Contract.eventually().until(stuck.exit::hasQueuedThreads);
        } finally {
            stuck.exit.release();
            producer.close();
        }
    }

    private static final class StuckListener extends StringSerializer implements ClusterResourceListener {
        final Semaphore exit = new Semaphore(0);

        @Override
        public void onUpdate(ClusterResource cluster) {
            exit.acquireUninterruptibly();
        }
    }

    private List<Throwable> failuresOfTwoBadTimestamps(Client client) {
        String topic = Topics.create(Clusters.single(), 1);
        long tomorrow = System.currentTimeMillis() + Duration.ofDays(1).toMillis();
        try (var producer = client.create(config("linger.ms", 60_000))) {
            var first = producer.send(new ProducerRecord<>(topic, 0, tomorrow, "key", "first"));
            var second = producer.send(new ProducerRecord<>(topic, 0, tomorrow, "key", "second"));
            producer.flush();
            return List.of(Contract.failureOf(first), Contract.failureOf(second));
        }
    }

    /** Each metric's name, group, tags and type of value. */
    private Set<String> metricsOf(Client client, String topic) throws Exception {
        try (var producer = client.create(config("metric.reporters", ""))) {
            producer.send(new ProducerRecord<>(topic, "a")).get();
            return producer.metrics().values().stream()
                    .map(metric -> String.join(
                            " ",
                            metric.metricName().name(),
                            metric.metricName().group(),
                            metric.metricName().tags().toString(),
                            metric.metricValue().getClass().getName()))
                    .collect(Collectors.toSet());
        }
    }

    private static List<String> onlyIn(Set<String> these, Set<String> others) {
        return these.stream()
                .filter(metric -> !others.contains(metric))
                .map(metric -> metric.substring(0, metric.indexOf(' ')))
                .sorted()
                .toList();
    }

    private List<Integer> partitionsOf(Client client, String topic, List<String> keys) throws Exception {
        var futures = new ArrayList<Future<RecordMetadata>>();
        try (var producer = client.create(config("metric.reporters", ""))) {
            keys.forEach(key -> futures.add(producer.send(new ProducerRecord<>(topic, key, "v"))));
        }
        var partitions = new ArrayList<Integer>();
        for (Future<RecordMetadata> future : futures) {
            partitions.add(future.get().partition());
        }
        return partitions;
    }

    private Map<String, Object> config(String key, Object value) {
        return new HashMap<>(Map.of(
                "bootstrap.servers",
                Clusters.single().bootstrapServers(),
                "client.id",
                clientId,
                "key.serializer",
                StringSerializer.class,
                "value.serializer",
                StringSerializer.class,
                key,
                value));
    }
}
