package dev.waybill.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.waybill.WaybillProducer;
import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.Outcome;
import dev.waybill.sandbox.internal.proxy.Rule;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.management.ObjectName;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Delivery, lost acknowledgements and transactions on each older release, judged by Kafka's own consumer. */
@ParameterizedClass(name = "Kafka {0}")
@ValueSource(strings = {"2.1", "2.8", "3.9"})
@Timeout(180)
class OlderBrokersTest {
    private static final int PRODUCE = 0;
    private static final int END_TXN = 26;
    private static final List<String> VALUES =
            IntStream.range(0, 3000).mapToObj(i -> "value " + i).toList();
    private static final AtomicInteger topics = new AtomicInteger();

    private static OldBroker kafka;
    private static Admin admin;

    @Parameter
    String release;

    private final String topic = "topic-" + topics.incrementAndGet();

    @BeforeParameterizedClassInvocation
    static void startKafka(String release) throws Exception {
        kafka = OldBroker.start(release);
        admin = Admin.create(kafka.client());
    }

    @AfterParameterizedClassInvocation
    static void stopKafka() {
        admin.close(Duration.ZERO);
        kafka.close();
    }

    @BeforeEach
    void createTopic() throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(Map.of("max.message.bytes", "100000"))))
                .all()
                .get();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void recordsArriveInOrder(String codec) throws Exception {
        try (var producer = producer("compression.type", codec)) {
            VALUES.forEach(value -> producer.send(record(value)));

            assertThat(producer.send(record("last")).get().offset()).isEqualTo(VALUES.size());
        }
        assertThat(committed()).hasSize(VALUES.size() + 1).startsWith(VALUES.toArray(String[]::new));
    }

    @Test
    void lostAcknowledgementsCostNeitherARecordNorADuplicate() {
        Rule lost = kafka.loseReplies(PRODUCE, 4);
        try (var producer = producer("batch.size", 2000)) {
            VALUES.forEach(value -> producer.send(record(value)));

            assertThat(producer.flush(Duration.ofMinutes(1)).written()).isEqualTo(VALUES.size());
        }
        assertThat(lost.hits()).isEqualTo(4);
        assertThat(committed()).isEqualTo(VALUES);
    }

    @Test
    void aRecordTooLargeForTheTopicFailsAlone() {
        try (var producer = producer("linger.ms", 100)) {
            producer.send(record("before"));
            Future<RecordMetadata> large = producer.send(record("x".repeat(200_000)));
            producer.send(record("after"));

            Throwable error = catchThrowable(large::get);
            assertThat(error).hasCauseInstanceOf(RecordTooLargeException.class);
            assertThat(DeliveryFailure.of(error).map(DeliveryFailure::outcome)).contains(Outcome.NOT_WRITTEN);
        }
        assertThat(committed()).containsExactly("before", "after");
    }

    @Test
    void aRecordWithoutAKeyFailsAloneOnACompactedTopic() throws Exception {
        var resource = new NewTopic(topic + "-compacted", 1, (short) 1).configs(Map.of("cleanup.policy", "compact"));
        admin.createTopics(List.of(resource)).all().get();
        try (var producer = producer("linger.ms", 100)) {
            producer.send(new ProducerRecord<>(resource.name(), "a", "before"));
            Future<RecordMetadata> keyless = producer.send(new ProducerRecord<>(resource.name(), "no key"));
            producer.send(new ProducerRecord<>(resource.name(), "b", "after"));

            assertThat(DeliveryFailure.of(catchThrowable(keyless::get)).map(DeliveryFailure::recordRefused))
                    .contains(true);
        }
        assertThat(committed(resource.name())).containsExactly("before", "after");
    }

    @Test
    void onlyTheRightPasswordLogsIn() throws Exception {
        var strings = new StringSerializer();
        try (var right = new WaybillProducer<>(kafka.saslClient(OldBroker.PASSWORD), strings, strings);
                var wrong = new WaybillProducer<>(kafka.saslClient("wrong"), strings, strings)) {
            right.send(record("right")).get();
            assertThatThrownBy(wrong.send(record("wrong"))::get).hasCauseInstanceOf(SaslAuthenticationException.class);
        }
        assertThat(committed()).containsExactly("right");
    }

    @Test
    void aMinimumAboveTheReplicaCountIsLoweredOnlyByLaterReleases() throws Exception {
        var resource = new NewTopic(topic + "-minimum", 1, (short) 1).configs(Map.of("min.insync.replicas", "2"));
        admin.createTopics(List.of(resource)).all().get();
        try (var producer = producer("retries", 5)) {
            Throwable error = catchThrowable(producer.send(new ProducerRecord<>(resource.name(), "value"))::get);

            if (release.startsWith("2.")) {
                assertThat(error).hasCauseInstanceOf(NotEnoughReplicasException.class);
            } else {
                assertThat(error).isNull();
            }
        }
    }

    @Test
    void theNextTransactionCommitsAfterARefusedRecord() {
        try (var producer = producer("transactional.id", topic)) {
            producer.initTransactions();
            producer.beginTransaction();
            assertThatThrownBy(producer.send(record("x".repeat(200_000)))::get)
                    .hasCauseInstanceOf(RecordTooLargeException.class);
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(record("next"));
            producer.commitTransaction();
        }
        await().untilAsserted(() -> assertThat(committed()).containsExactly("next"));
    }

    @Test
    void offsetsWithGroupMembershipFailAsInKafkaProducer() {
        Map<String, Object> config = kafka.client();
        config.put("transactional.id", topic);
        var strings = new StringSerializer();

        assertThat(failureOfOffsetsFromAStranger(new WaybillProducer<>(config, strings, strings)))
                .isEqualTo(failureOfOffsetsFromAStranger(new KafkaProducer<>(config, strings, strings)))
                .isEqualTo(release.equals("2.1") ? UnsupportedVersionException.class : CommitFailedException.class);
    }

    @Test
    void aTransactionCommitsItsRecordsAndOffsetsThroughALostReply() throws Exception {
        var input = new TopicPartition(topic, 0);
        try (var producer = producer("transactional.id", topic)) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(record("aborted")).get();
            producer.abortTransaction();

            producer.beginTransaction();
            producer.send(record("committed"));
            producer.sendOffsetsToTransaction(
                    Map.of(input, new OffsetAndMetadata(7)), new ConsumerGroupMetadata(topic));
            Rule lost = kafka.loseReplies(END_TXN, 1);
            producer.commitTransaction();
            assertThat(lost.hits()).isOne();

            producer.beginTransaction();
            producer.send(record("next"));
            producer.commitTransaction();
        }
        await().untilAsserted(() -> assertThat(committed()).containsExactly("committed", "next"));
        assertThat(committedOffset(input)).isEqualTo(7);
    }

    @Test
    @SuppressWarnings("deprecation") // The point: kafka-clients 3.9 still has this method, and 4.x does not.
    void offsetsCanBeSentByGroupId() {
        var input = new TopicPartition(topic, 0);
        try (Producer<String, String> producer = producer("transactional.id", topic)) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.sendOffsetsToTransaction(Map.of(input, new OffsetAndMetadata(3)), topic);
            producer.commitTransaction();
        }
        await().ignoreExceptions().until(() -> committedOffset(input) == 3);
    }

    @Test
    void aSuccessorFencesTheProducer() throws Exception {
        try (var fenced = producer("transactional.id", topic);
                var successor = producer("transactional.id", topic)) {
            fenced.initTransactions();
            fenced.beginTransaction();
            fenced.send(record("fenced")).get();
            successor.initTransactions();

            assertThatThrownBy(fenced::commitTransaction).isInstanceOf(ProducerFencedException.class);
            successor.beginTransaction();
            successor.send(record("successor"));
            successor.commitTransaction();
        }
        await().untilAsserted(() -> assertThat(committed()).containsExactly("successor"));
    }

    @Test
    void pluginsAndJmxWorkWithoutWhatKafkaClients4Added() throws Exception {
        Map<String, Object> config = kafka.client();
        var heard = new CopyOnWriteArrayList<RecordMetadata>();
        config.putAll(Map.of("client.id", topic, "interceptor.classes", Shout.class.getName(), "heard", heard));
        config.put("partitioner.class", RoundRobinPartitioner.class);

        try (var producer = new WaybillProducer<>(config, new StringSerializer(), new StringSerializer())) {
            producer.send(record("a")).get();

            var name = new ObjectName("kafka.producer:type=producer-metrics,client-id=" + topic);
            assertThat(ManagementFactory.getPlatformMBeanServer().getAttribute(name, "record-send-total"))
                    .isEqualTo(1.0);
            assertThat(producer.metrics().values()).allMatch(metric -> metric.metricValue() != null);
        }
        assertThat(heard).extracting(RecordMetadata::offset).containsExactly(0L);
        assertThat(committed()).containsExactly("A");
    }

    private static WaybillProducer<String, String> producer(String key, Object value) {
        Map<String, Object> config = kafka.client();
        config.put(key, value);
        return new WaybillProducer<>(config, new StringSerializer(), new StringSerializer());
    }

    private Class<?> failureOfOffsetsFromAStranger(Producer<String, String> producer) {
        try {
            producer.initTransactions();
            producer.beginTransaction();
            var offsets = Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(1));
            var stranger = new ConsumerGroupMetadata(topic, 3, "stranger", Optional.empty());
            return catchThrowable(() -> producer.sendOffsetsToTransaction(offsets, stranger))
                    .getClass();
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private ProducerRecord<String, String> record(String value) {
        return new ProducerRecord<>(topic, value);
    }

    private long committedOffset(TopicPartition partition) throws Exception {
        return admin.listConsumerGroupOffsets(topic)
                .partitionsToOffsetAndMetadata()
                .get()
                .get(partition)
                .offset();
    }

    private List<String> committed() {
        return committed(topic);
    }

    private static List<String> committed(String topic) {
        Map<String, Object> config = kafka.client();
        config.putAll(
                Map.of("isolation.level", "read_committed", "auto.offset.reset", "earliest", "fetch.max.wait.ms", 10));
        var partition = new TopicPartition(topic, 0);
        var values = new ArrayList<String>();
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            while (consumer.position(partition) < end) {
                consumer.poll(Duration.ofMillis(50)).forEach(record -> values.add(record.value()));
            }
        }
        return values;
    }

    /** Turns values into capitals, and adds each acknowledgement to the list in its configuration. */
    public static final class Shout implements ProducerInterceptor<String, String> {
        private List<RecordMetadata> heard;

        @Override
        @SuppressWarnings("unchecked") // The test put it there.
        public void configure(Map<String, ?> config) {
            heard = (List<RecordMetadata>) config.get("heard");
        }

        @Override
        public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
            return new ProducerRecord<>(record.topic(), record.value().toUpperCase(Locale.ROOT));
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception exception) {
            heard.add(metadata);
        }

        @Override
        public void close() {}
    }
}
