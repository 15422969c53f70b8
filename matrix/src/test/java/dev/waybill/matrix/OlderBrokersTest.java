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
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.management.ObjectName;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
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
@ValueSource(strings = {"2.8", "3.9"})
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
