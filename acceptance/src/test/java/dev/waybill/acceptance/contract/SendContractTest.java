package dev.waybill.acceptance.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("try") // A fault acts for the length of its block without being named in it.
class SendContractTest extends Contract {
    @Test
    void theMetadataDescribesTheStoredRecord() throws Exception {
        var record = new ProducerRecord<>(topic(), 2, 1_700_000_000_000L, "key", "value");
        record.headers().add("h", new byte[] {1}).add("h", null);

        RecordMetadata metadata = producer().send(record).get();

        assertThat(metadata.topic()).isEqualTo(topic());
        assertThat(metadata.partition()).isEqualTo(2);
        assertThat(metadata.offset()).isZero();
        assertThat(metadata.timestamp()).isEqualTo(1_700_000_000_000L);
        assertThat(metadata.serializedKeySize()).isEqualTo(3);
        assertThat(metadata.serializedValueSize()).isEqualTo(5);
        ConsumerRecord<byte[], byte[]> stored = kafka().read(topic()).get(0);
        assertThat(stored.timestamp()).isEqualTo(1_700_000_000_000L);
        assertThat(stored.headers()).containsExactlyElementsOf(record.headers());
    }

    @Test
    void nullsStayNullAndAMissingTimestampIsNow() throws Exception {
        var producer = producer();
        var record = new ProducerRecord<String, String>(topic(), null);
        long before = System.currentTimeMillis();

        RecordMetadata metadata = producer.send(record).get();

        assertThat(metadata.serializedKeySize()).isEqualTo(-1);
        assertThat(metadata.serializedValueSize()).isEqualTo(-1);
        assertThat(metadata.timestamp()).isBetween(before, System.currentTimeMillis());
        assertThat(stored()).containsExactly((String) null);
    }

    @Test
    void aTopicThatStampsItsRecordsReportsItsOwnTime() throws Exception {
        String stamped = Topics.create(kafka(), 1, Map.of("message.timestamp.type", "LogAppendTime"));

        RecordMetadata metadata =
                producer().send(new ProducerRecord<>(stamped, 0, 5L, "k", "v")).get();

        assertThat(metadata.timestamp())
                .isEqualTo(kafka().read(stamped).get(0).timestamp())
                .isNotEqualTo(5);
    }

    @Test
    void bytesAreCopiedAndHeadersSealedBeforeSendReturns() {
        byte[] reused = "first".getBytes(UTF_8);
        var producer = closeLater(
                client.create(config("linger.ms", LONG_LINGER_MS), new StringSerializer(), (topic, text) -> reused));
        var record = record("ignored");

        producer.send(record);
        Arrays.fill(reused, (byte) 'x');
        producer.flush();

        assertThat(stored()).containsExactly("first");
        assertThatIllegalStateException().isThrownBy(() -> record.headers().add("late", null));
    }

    @Test
    void aFutureCannotBeCancelledAndItsWaitCanTimeOut() throws Exception {
        var producer = producer("linger.ms", LONG_LINGER_MS);
        Future<RecordMetadata> future = producer.send(record("a"));

        assertThat(future.cancel(true)).isFalse();
        assertThat(future.isCancelled()).isFalse();
        assertThatThrownBy(() -> future.get(10, TimeUnit.MILLISECONDS))
                .isInstanceOf(java.util.concurrent.TimeoutException.class);
        producer.flush();
        assertThat(future.get().offset()).isZero();
    }

    @Test
    void aMissingTopicIsCreatedIfTheBrokerAllows() throws Exception {
        String fresh = Topics.uniqueName("fresh");

        producer().send(new ProducerRecord<>(fresh, "a")).get();

        assertThat(Topics.values(kafka().read(fresh))).containsExactly("a");
    }

    @Test
    void silentMetadataIsReportedNotThrown() {
        var record = new ProducerRecord<String, String>(topic(), "a");
        try (Fault unused = requests(Api.METADATA).holdRequest()) {
            assertRefused(producer("max.block.ms", 100), record, TimeoutException.class, -1);
        }
    }

    @Test
    void aPartitionBeyondTheTopicIsReportedNotThrown() {
        var record = new ProducerRecord<>(topic(), 3, "k", "v");

        assertRefused(warmProducer("max.block.ms", 200), record, TimeoutException.class, 3);
    }

    @Test
    void anInvalidTopicIsReportedNotThrown() {
        assertRefused(producer(), new ProducerRecord<>("no spaces", "v"), InvalidTopicException.class, -1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"max.request.size", "buffer.memory"})
    void aRecordAboveALimitIsReportedNotThrown(String limit) {
        var producer = producer(limit, 50_000, "compression.type", "gzip");

        assertRefused(producer, record("x".repeat(50_000)), RecordTooLargeException.class, 0);
    }

    @Test
    void aFullBufferIsReportedNotThrown() {
        var producer = warmProducer("buffer.memory", 100_000, "max.block.ms", 100);
        try (Fault unused = requests(Api.PRODUCE).holdReply()) {
            producer.send(record("x".repeat(60_000)));

            assertRefused(producer, record("x".repeat(60_000)), BufferExhaustedException.class, 0);
            assertThat(metric(producer, "buffer-exhausted-total")).isOne();
            assertThat(metric(producer, "bufferpool-wait-time-ns-total")).isPositive();
        }
    }

    @Test
    void aSerializersExceptionIsThrownWithoutACallback() {
        assertThrown(producer("value.serializer", Spies.Text.class), record("poison"), SerializationException.class);
    }

    @Test
    void aSerializerOfTheWrongTypeIsASerializationException() {
        assertThrown(producer("value.serializer", IntegerSerializer.class), record("a"), SerializationException.class);
        assertThrown(producer("key.serializer", IntegerSerializer.class), record("a"), SerializationException.class);
    }

    @Test
    void aPartitionersExceptionOrNegativeAnswerIsThrownWithoutACallback() {
        var producer = producer("partitioner.class", Spies.KeyAsPartition.class);

        assertThrown(producer, new ProducerRecord<>(topic(), "one", "v"), NumberFormatException.class);
        assertThrown(producer, new ProducerRecord<>(topic(), "-1", "v"), IllegalArgumentException.class);
    }

    @Test
    void aClosedProducerThrows() {
        var producer = producer();
        producer.close();

        assertThrown(producer, record("a"), IllegalStateException.class);
    }

    @Test
    void anInterruptedWaitThrowsAndKeepsTheFlag() {
        var record = record("a");
        try (Fault unused = requests(Api.METADATA).holdRequest()) {
            var producer = producer();
            Thread.currentThread().interrupt();

            assertThrown(producer, record, InterruptException.class);
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aBrokersRefusalArrivesOnAnotherThread() {
        String small = Topics.create(kafka(), 1, Map.of("max.message.bytes", "1000"));
        var verdicts = new Verdicts();
        Future<RecordMetadata> future =
                producer().send(new ProducerRecord<>(small, 0, "k", "x".repeat(2000)), verdicts);

        assertThat(failureOf(future)).isInstanceOf(RecordTooLargeException.class);
        assertThat(verdicts.only().exception()).isInstanceOf(RecordTooLargeException.class);
        assertThat(verdicts.only().thread()).isNotSameAs(Thread.currentThread());
        assertFailureMetadata(verdicts.only().metadata(), small, 0);
    }

    @Test
    void aRecordExpiresWithATimeoutException() {
        var producer = warmProducer("delivery.timeout.ms", 1100, "request.timeout.ms", 1000);
        var verdicts = new Verdicts();
        try (Fault unused = requests(Api.PRODUCE).dropRequest()) {
            assertThat(failureOf(producer.send(record("a"), verdicts))).isInstanceOf(TimeoutException.class);
        }
        assertFailureMetadata(verdicts.only().metadata(), topic(), 0);
    }

    @Test
    void partitionsForDescribesTheTopic() {
        List<PartitionInfo> partitions = producer().partitionsFor(topic());

        assertThat(partitions).extracting(PartitionInfo::partition).containsExactlyInAnyOrder(0, 1, 2);
        assertThat(partitions).allSatisfy(partition -> {
            assertThat(partition.topic()).isEqualTo(topic());
            assertThat(partition.leader().host() + ":" + partition.leader().port())
                    .isEqualTo(kafka().address(1));
            assertThat(partition.replicas()).containsExactly(partition.leader());
            assertThat(partition.inSyncReplicas()).containsExactly(partition.leader());
            assertThat(partition.offlineReplicas()).isEmpty();
        });
    }

    @Test
    void partitionsForThrowsItsFailures() {
        assertThatThrownBy(() -> producer().partitionsFor("no spaces")).isInstanceOf(InvalidTopicException.class);
        assertThatThrownBy(() -> producer().partitionsFor(null)).isInstanceOf(NullPointerException.class);
        try (Fault unused = requests(Api.METADATA).holdRequest()) {
            assertThatThrownBy(() -> producer("max.block.ms", 100).partitionsFor(topic()))
                    .isInstanceOf(TimeoutException.class);
        }
    }

    /** The route that frameworks rely on: the callback has run, on this thread, and the future is already failed. */
    private static void assertRefused(
            Producer<String, String> producer, ProducerRecord<String, String> record, Class<?> type, int partition) {
        var verdicts = new Verdicts();

        Future<RecordMetadata> future = producer.send(record, verdicts);

        assertThat(future.isDone()).isTrue();
        assertThat(failureOf(future))
                .isExactlyInstanceOf(type)
                .isSameAs(verdicts.only().exception());
        assertThat(verdicts.only().thread()).isSameAs(Thread.currentThread());
        assertFailureMetadata(verdicts.only().metadata(), record.topic(), partition);
    }

    private static void assertThrown(
            Producer<String, String> producer, ProducerRecord<String, String> record, Class<?> type) {
        var verdicts = new Verdicts();

        assertThatThrownBy(() -> producer.send(record, verdicts)).isExactlyInstanceOf(type);
        assertThat(verdicts.all).isEmpty();
    }

    private static void assertFailureMetadata(RecordMetadata metadata, String topic, int partition) {
        assertThat(metadata.topic()).isEqualTo(topic);
        assertThat(metadata.partition()).isEqualTo(partition);
        assertThat(metadata.hasOffset()).isFalse();
        assertThat(metadata.hasTimestamp()).isFalse();
        assertThat(metadata.serializedKeySize()).isEqualTo(-1);
        assertThat(metadata.serializedValueSize()).isEqualTo(-1);
    }
}
