package dev.waybill.acceptance.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.waybill.acceptance.support.Topics;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionAbortedException;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try") // A fault acts for the length of its block without being named in it.
class TransactionContractTest extends Contract {
    private static final TopicPartition ANY = new TopicPartition("any", 0);

    @Test
    void onlyCommittedRecordsAreVisible() {
        var producer = begun();
        producer.send(record("aborted"));
        producer.flush();
        producer.abortTransaction();
        producer.beginTransaction();
        producer.commitTransaction();
        producer.beginTransaction();
        Future<RecordMetadata> future = producer.send(record("committed"));
        producer.commitTransaction();

        assertThat(future.isDone()).isTrue();
        assertThat(committed()).containsExactly("committed");
        assertThat(List.of("init", "begin", "commit", "abort"))
                .allMatch(call -> metric(producer, "txn-" + call + "-time-ns-total") > 0);
    }

    @Test
    void everyCallNeedsATransactionalId() {
        var producer = producer();

        assertThatIllegalStateException().isThrownBy(producer::initTransactions);
        assertNoTransaction(producer);
        assertThatIllegalStateException().isThrownBy(producer::beginTransaction);
    }

    @Test
    void callsOutOfTurnAreRefused() {
        var producer = producer("transactional.id", clientId);
        assertThatIllegalStateException().isThrownBy(producer::beginTransaction);
        assertThatIllegalStateException().isThrownBy(() -> producer.send(record("before init")));
        assertNoTransaction(producer);

        producer.initTransactions();
        assertThatIllegalStateException().isThrownBy(producer::initTransactions);
        assertThatIllegalStateException().isThrownBy(() -> producer.send(record("before begin")));
        assertNoTransaction(producer);

        producer.beginTransaction();
        assertThatIllegalStateException().isThrownBy(producer::beginTransaction);
        producer.send(record("in turn"));
        producer.commitTransaction();
        // KafkaProducer throws only after it has buffered a record, and then commits it with the next transaction.
        assertThat(committed())
                .isEqualTo(
                        client == Client.WAYBILL
                                ? List.of("in turn")
                                : List.of("before init", "before begin", "in turn"));
    }

    @Test
    void aRefusedRecordForcesAnAbortAfterWhichWorkGoesOn() {
        var producer = begun("max.request.size", 1000);
        producer.send(record("lost"));
        producer.send(record("x".repeat(1000)));

        assertThatThrownBy(() -> producer.send(record("later")))
                .isExactlyInstanceOf(KafkaException.class)
                .hasCauseInstanceOf(RecordTooLargeException.class);
        assertThatThrownBy(producer::commitTransaction)
                .isExactlyInstanceOf(KafkaException.class)
                .hasCauseInstanceOf(RecordTooLargeException.class);
        producer.abortTransaction();
        producer.beginTransaction();
        producer.send(record("kept"));
        producer.commitTransaction();

        assertThat(committed()).containsExactly("kept");
    }

    @Test
    void aSerializersExceptionLeavesTheTransactionUsable() {
        var producer = begun("value.serializer", Spies.Text.class);
        assertThatThrownBy(() -> producer.send(record("poison"))).isInstanceOf(SerializationException.class);

        producer.send(record("kept"));
        producer.commitTransaction();

        assertThat(committed()).containsExactly("kept");
    }

    @Test
    void abortFailsWhatStillLingers() {
        var producer = begun("linger.ms", LONG_LINGER_MS);
        Future<RecordMetadata> future = producer.send(record("a"));

        producer.abortTransaction();

        assertThat(failureOf(future)).isInstanceOf(TransactionAbortedException.class);
    }

    @Test
    void aSuccessorFencesTheProducerForGood() throws Exception {
        var fenced = begun();
        fenced.send(record("fenced")).get();
        var successor = begun();

        assertThatThrownBy(fenced::commitTransaction).isInstanceOf(ProducerFencedException.class);
        assertThatThrownBy(fenced::abortTransaction).isInstanceOf(ProducerFencedException.class);
        assertThatThrownBy(fenced::beginTransaction).isInstanceOf(ProducerFencedException.class);
        assertThat(failureOf(fenced.send(record("later")))).isInstanceOf(ProducerFencedException.class);
        successor.send(record("successor"));
        successor.commitTransaction();
        assertThat(committed()).containsExactly("successor");
    }

    @Test
    void aFencedSendFailsWithTheTypeThatStreamsLooksFor() throws Exception {
        var fenced = begun();
        fenced.send(record("first")).get();
        begun();

        assertThat(failureOf(fenced.send(record("second"))))
                .isInstanceOfAny(InvalidProducerEpochException.class, ProducerFencedException.class);
        assertThatThrownBy(fenced::commitTransaction)
                .isInstanceOfAny(InvalidProducerEpochException.class, ProducerFencedException.class);
    }

    @Test
    void afterATimeoutOnlyTheSameCallMayFollow() {
        var producer = warmProducer("transactional.id", clientId, "max.block.ms", 500);
        repeatUntilInTime(producer::initTransactions);
        producer.beginTransaction();
        producer.send(record("a"));
        producer.flush();

        try (Fault unused = requests(Api.END_TXN).holdReply()) {
            assertThatThrownBy(producer::commitTransaction).isInstanceOf(TimeoutException.class);
            assertThatIllegalStateException().isThrownBy(producer::abortTransaction);
            assertThatIllegalStateException().isThrownBy(producer::beginTransaction);
            assertThatIllegalStateException().isThrownBy(() -> producer.send(record("b")));
        }
        repeatUntilInTime(producer::commitTransaction);

        assertThat(committed()).containsExactly("a");
    }

    @Test
    void anInterruptedCommitGoesOn() {
        var producer = begun();
        producer.send(record("a"));

        try (Fault unused = requests(Api.END_TXN).holdReply()) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(producer::commitTransaction).isInstanceOf(InterruptException.class);
            assertThat(Thread.interrupted()).isTrue();
        }
        producer.commitTransaction();

        assertThat(committed()).containsExactly("a");
    }

    @Test
    void offsetsAreCommittedWithTheTransaction() throws Exception {
        var input = new TopicPartition(topic(), 1);
        var producer = begun();
        producer.sendOffsetsToTransaction(Map.of(input, new OffsetAndMetadata(7, "note")), group(-1, ""));
        producer.commitTransaction();
        producer.beginTransaction();
        producer.sendOffsetsToTransaction(Map.of(input, new OffsetAndMetadata(9)), group(-1, ""));
        producer.abortTransaction();

        eventually()
                .untilAsserted(() -> assertThat(kafka().admin()
                                .listConsumerGroupOffsets(clientId)
                                .partitionsToOffsetAndMetadata()
                                .get())
                        .containsExactly(entry(input, new OffsetAndMetadata(7, "note"))));
        assertThat(metric(producer, "txn-send-offsets-time-ns-total")).isPositive();
    }

    @Test
    void offsetsOfAMemberThatHasLeftFailTheCommit() {
        var offsets = Map.of(new TopicPartition(topic(), 1), new OffsetAndMetadata(7));
        var producer = begun();
        producer.sendOffsetsToTransaction(offsets, group(-1, ""));

        assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offsets, group(5, "gone")))
                .isInstanceOf(CommitFailedException.class);
        assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
        producer.abortTransaction();
    }

    @Test
    void sendOffsetsChecksItsArguments() {
        var producer = begun();
        var offsets = Map.of(ANY, new OffsetAndMetadata(1));

        assertThatIllegalArgumentException().isThrownBy(() -> producer.sendOffsetsToTransaction(offsets, null));
        assertThatIllegalArgumentException().isThrownBy(() -> producer.sendOffsetsToTransaction(offsets, group(1, "")));
        try (Fault commits = requests(Api.TXN_OFFSET_COMMIT).count()) {
            producer.sendOffsetsToTransaction(Map.of(), group(-1, ""));
            assertThat(commits.hits()).isZero();
        }
    }

    @Test
    void closeAbortsAnOpenTransaction() throws Exception {
        var producer = begun("transaction.timeout.ms", 543_210);
        producer.send(record("a")).get();

        producer.close();

        var seen = kafka().admin()
                .describeTransactions(List.of(clientId))
                .description(clientId)
                .get();
        assertThat(seen.state()).isIn(TransactionState.PREPARE_ABORT, TransactionState.COMPLETE_ABORT);
        assertThat(seen.transactionTimeoutMs()).isEqualTo(543_210);
        assertThatIllegalStateException().isThrownBy(producer::beginTransaction);
    }

    @Test
    void aTimeoutAboveTheBrokersLimitFailsInit() {
        var producer = producer("transactional.id", clientId, "transaction.timeout.ms", Integer.MAX_VALUE);

        assertThatThrownBy(producer::initTransactions)
                .isInstanceOf(KafkaException.class)
                .hasMessageContaining("timeout");
    }

    private Producer<String, String> begun(Object... keysAndValues) {
        Map<String, Object> config = config(keysAndValues);
        config.put("transactional.id", clientId);
        var producer = closeLater(client.create(config));
        producer.initTransactions();
        producer.beginTransaction();
        return producer;
    }

    private void assertNoTransaction(Producer<String, String> producer) {
        assertThatIllegalStateException().isThrownBy(producer::commitTransaction);
        assertThatIllegalStateException().isThrownBy(producer::abortTransaction);
        assertThatIllegalStateException()
                .isThrownBy(
                        () -> producer.sendOffsetsToTransaction(Map.of(ANY, new OffsetAndMetadata(1)), group(-1, "")));
    }

    private static void repeatUntilInTime(Runnable call) {
        eventually().ignoreException(TimeoutException.class).untilAsserted(call::run);
    }

    @SuppressWarnings("removal") // No consumer would hand out the invalid memberships that these tests need.
    private ConsumerGroupMetadata group(int generation, String member) {
        return new ConsumerGroupMetadata(clientId, generation, member, Optional.empty());
    }

    private List<String> committed() {
        return Topics.values(kafka().readCommitted(topic()));
    }
}
