package dev.waybill.acceptance.transactions;

import static dev.waybill.acceptance.support.FailureAssert.assertFails;
import static dev.waybill.delivery.Outcome.NOT_WRITTEN;
import static dev.waybill.delivery.Outcome.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.WaybillProducer;
import dev.waybill.acceptance.support.Audit;
import dev.waybill.acceptance.support.OnKafka;
import dev.waybill.acceptance.support.Topics;
import dev.waybill.acceptance.support.Workers;
import dev.waybill.sandbox.Api;
import dev.waybill.sandbox.Fault;
import dev.waybill.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionAbortedException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds under either {@code transaction.version}. */
abstract class TransactionCases extends OnKafka {
    TransactionCases(Sandbox kafka) {
        super(kafka);
    }

    @BeforeEach
    void createTopic() {
        createTopic(2, "max.message.bytes=10000");
    }

    @Test
    void consumersSeeCommittedTransactionsAndNoAbortedOne() {
        Producer<String, String> producer = transactional();
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            producer.beginTransaction();
            written(producer.send(record(0, "left " + i)));
            producer.send(record(1, "right " + i));
            if (i % 3 == 1) {
                producer.abortTransaction();
            } else {
                assertThat(committed()).doesNotContain("left " + i);
                producer.commitTransaction();
                expected.addAll(List.of("left " + i, "right " + i));
            }
        }
        assertThat(committed()).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void emptyTransactionsCommitAndAbort() {
        Producer<String, String> producer = transactional();
        producer.beginTransaction();
        producer.commitTransaction();
        producer.beginTransaction();
        producer.abortTransaction();

        commit(producer, "after them");
        assertThat(committed()).containsExactly("after them");
    }

    @Test
    void offsetsAreCommittedOrAbortedWithTheRecords() {
        Producer<String, String> producer = transactional();
        ConsumerGroupMetadata group = groupMetadata();
        TopicPartition source = new TopicPartition(name, 1);
        producer.beginTransaction();
        producer.send(record(0, "kept"));
        producer.sendOffsetsToTransaction(Map.of(source, new OffsetAndMetadata(5, "kept")), group);
        producer.commitTransaction();
        producer.beginTransaction();
        producer.sendOffsetsToTransaction(Map.of(source, new OffsetAndMetadata(9, "dropped")), group);
        producer.abortTransaction();

        ListConsumerGroupOffsetsOptions stable = new ListConsumerGroupOffsetsOptions().requireStable(true);
        await().untilAsserted(() -> assertThat(resultOf(
                        kafka.admin().listConsumerGroupOffsets(name, stable).partitionsToOffsetAndMetadata()))
                .isEqualTo(Map.of(source, new OffsetAndMetadata(5, "kept"))));
        assertThat(committed()).containsExactly("kept");
    }

    @Test
    void offsetsThatNoRequestCanCarryAreRefusedAndTheTransactionCanEnd() {
        Producer<String, String> producer = transactional();
        var offsets = Map.of(new TopicPartition(name, 1), new OffsetAndMetadata(5, "x".repeat(40_000)));
        ConsumerGroupMetadata group = groupMetadata();
        producer.beginTransaction();

        Throwable refusal = catchThrowable(() -> producer.sendOffsetsToTransaction(offsets, group));
        producer.abortTransaction();
        assertThat(refusal).isInstanceOf(IllegalArgumentException.class).hasMessageContaining("metadata");
    }

    @Test
    void aSuccessorFencesTheProducerAndAbortsItsTransaction() {
        Producer<String, String> zombie = transactional();
        zombie.beginTransaction();
        written(zombie.send(record(0, "before the fence")));
        Producer<String, String> successor = transactional();

        assertFails(zombie.send(record(0, "after the fence"))).as(NOT_WRITTEN);
        assertThatThrownBy(zombie::commitTransaction)
                .isInstanceOfAny(ProducerFencedException.class, InvalidProducerEpochException.class);
        commit(successor, "successor");
        assertThat(committed()).containsExactly("successor");
    }

    @Test
    void aFencedCommitIsFatal() {
        Producer<String, String> zombie = transactional();
        zombie.beginTransaction();
        written(zombie.send(record(0, "zombie")));
        transactional();

        assertThatThrownBy(zombie::commitTransaction).isInstanceOf(ProducerFencedException.class);
        assertThatThrownBy(zombie::beginTransaction).isInstanceOf(ProducerFencedException.class);
        assertThat(committed()).isEmpty();
    }

    /** The smaller record is refused by the broker, the larger by the producer. */
    @ParameterizedTest
    @ValueSource(ints = {20_000, 2_000_000})
    void commitFailsAfterARefusedRecordThatNobodyLookedAt(int size) {
        Producer<String, String> producer = transactional();
        producer.beginTransaction();
        written(producer.send(record(0, "half")));
        producer.send(record(1, "x".repeat(size)));

        assertThatThrownBy(producer::commitTransaction)
                .isInstanceOf(KafkaException.class)
                .hasRootCauseInstanceOf(RecordTooLargeException.class);
        producer.abortTransaction();
        commit(producer, "next");
        assertThat(committed()).containsExactly("next");
    }

    @Test
    void aRecordThatExpiredForcesAnAbortAndCannotLeakIntoTheNextTransaction() {
        Producer<String, String> producer = transactional("delivery.timeout.ms=3000", "request.timeout.ms=3000");
        commit(producer, "first");
        producer.beginTransaction();
        Fault late = closeLater(produces().once().holdRequest());
        assertFails(producer.send(record(0, "late"))).as(UNKNOWN);
        assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
        producer.abortTransaction();

        producer.beginTransaction();
        written(producer.send(record(1, "next")));
        late.releaseAndAwaitReplies();
        written(producer.send(record(0, "next too")));
        producer.commitTransaction();
        assertThat(committed()).containsExactly("first", "next too", "next");
    }

    @Test
    void aDelayedCommitDoesNotEndTheNextTransaction() {
        Producer<String, String> producer = transactional("request.timeout.ms=1500");
        Fault late = closeLater(requests(Api.END_TXN).once().holdRequest());
        commit(producer, "first");

        producer.beginTransaction();
        written(producer.send(record(0, "first half")));
        late.releaseAndAwaitReplies();
        written(producer.send(record(0, "second half")));
        producer.abortTransaction();

        commit(producer, "last");
        assertThat(late.hits()).isOne();
        assertThat(committed()).containsExactly("first", "last");
    }

    @Test
    void aDelayedAbortDoesNotEndTheNextTransaction() {
        Producer<String, String> producer = transactional("request.timeout.ms=1500");
        Fault late = closeLater(requests(Api.END_TXN).once().holdRequest());
        producer.beginTransaction();
        written(producer.send(record(0, "aborted")));
        producer.abortTransaction();

        producer.beginTransaction();
        written(producer.send(record(0, "first half")));
        late.releaseAndAwaitReplies();
        producer.send(record(0, "second half"));
        producer.commitTransaction();
        assertThat(committed()).containsExactly("first half", "second half");
    }

    @Test
    void aLostReplyToAnyRequestChangesNothing() {
        for (Api api : List.of(
                Api.FIND_COORDINATOR, Api.INIT_PRODUCER_ID, Api.ADD_PARTITIONS_TO_TXN, Api.PRODUCE, Api.END_TXN)) {
            closeLater(requests(api).once().dropReply());
        }
        Producer<String, String> producer = transactional();
        commit(producer, "first");
        commit(producer, "second");

        assertThat(committed()).containsExactly("first", "second");
    }

    @Test
    void aCommitThatTimedOutCanOnlyBeRepeated() {
        Producer<String, String> producer = producer("transactional.id=" + name, "max.block.ms=2000");
        await().ignoreException(TimeoutException.class).untilAsserted(producer::initTransactions);
        producer.beginTransaction();
        written(producer.send(record(0, "decided")));
        Fault silence = closeLater(requests(Api.END_TXN).holdReply());

        assertFails(catchThrowable(producer::commitTransaction))
                .with(TimeoutException.class)
                .as(UNKNOWN);
        assertThatThrownBy(producer::abortTransaction).isInstanceOf(IllegalStateException.class);
        silence.release();
        producer.commitTransaction();
        assertThat(committed()).containsExactly("decided");
    }

    @Test
    void aTransactionThatOutlivesItsTimeoutCannotCommit() {
        Producer<String, String> producer = transactional("transaction.timeout.ms=1500");
        producer.beginTransaction();
        written(producer.send(record(0, "too slow")));
        await().pollInterval(Duration.ofMillis(200))
                .until(() -> resultOf(kafka.admin()
                                        .describeTransactions(List.of(name))
                                        .description(name))
                                .state()
                        == TransactionState.COMPLETE_ABORT);

        assertFails(catchThrowable(producer::commitTransaction))
                .with(KafkaException.class)
                .as(NOT_WRITTEN);
        assertThat(committed()).isEmpty();
    }

    @Test
    void aFencedCommitIsUnknownIfAnEarlierAttemptWentUnanswered() throws Exception {
        Producer<String, String> producer = transactional();
        producer.beginTransaction();
        written(producer.send(record(0, "committed after all")));
        Fault lostReply = closeLater(requests(Api.END_TXN).once().holdReply());
        CompletableFuture<Throwable> commit = new CompletableFuture<>();
        Workers.start(1, worker -> commit.complete(catchThrowable(producer::commitTransaction)));
        lostReply.awaitHit();

        // Under version 2 the coordinator knows a repeated commit by its epoch, until that is two behind.
        commit(transactional("client.id=successor-of-" + name), "next");
        requests(Api.END_TXN).cut();

        assertFails(resultOf(commit)).with(ProducerFencedException.class).as(UNKNOWN);
        assertThat(committed()).containsExactly("committed after all", "next");
    }

    @Test
    void aFencedCommitIsNotWrittenIfItWasTheOnlyAttempt() {
        Producer<String, String> producer = transactional();
        producer.beginTransaction();
        written(producer.send(record(0, "fenced")));
        commit(transactional(), "next");

        assertFails(catchThrowable(producer::commitTransaction))
                .with(ProducerFencedException.class)
                .as(NOT_WRITTEN);
        assertThat(committed()).containsExactly("next");
    }

    @Test
    void abortFailsRecordsThatHaveNotLeft() {
        Producer<String, String> producer = transactional("linger.ms=60000");
        producer.beginTransaction();
        Future<?> lingering = producer.send(record(0, "lingering"));
        producer.abortTransaction();

        assertFails(lingering)
                .with(TransactionAbortedException.class)
                .as(NOT_WRITTEN)
                .forItsOwnFault(false);
        commit(producer, "next");
        assertThat(stored()).containsExactly("next");
    }

    @Test
    void closeAbortsAnOpenTransaction() {
        Producer<String, String> producer = transactional();
        producer.beginTransaction();
        written(producer.send(record(0, "left open")));
        producer.close();

        // An open transaction would hide this record.
        written(producer().send(record(0, "behind it")));
        assertThat(committed()).containsExactly("behind it");
    }

    @Test
    void commitWaitsForAWriterAndForRecordsThatHaveNoPartitionYet() {
        String other = Topics.create(kafka, 1);
        WaybillProducer<String, String> producer = transactional();
        producer.beginTransaction();
        producer.writer(name).write(1, "by a writer".getBytes(UTF_8), 0, 11);
        producer.sendAsync(new ProducerRecord<>(other, "unplaced"));
        producer.commitTransaction();

        assertThat(committed()).containsExactly("by a writer");
        assertThat(Topics.values(kafka.readCommitted(other))).containsExactly("unplaced");
    }

    @Test
    void aSendThatRacesACommitIsEitherRefusedOrCommitted() throws Exception {
        WaybillProducer<String, String> producer = transactional("compression.type=lz4");
        Audit audit = new Audit(name);
        AtomicBoolean running = new AtomicBoolean(true);
        closeLater(() -> running.set(false));
        Semaphore accepted = new Semaphore(0);
        Workers senders = Workers.start(3, worker -> {
            while (running.get()) {
                try {
                    audit.send(producer);
                    accepted.release();
                    LockSupport.parkNanos(10_000);
                } catch (IllegalStateException betweenTransactions) {
                    LockSupport.parkNanos(1_000_000);
                }
            }
        });
        for (int i = 0; i < 20; i++) {
            accepted.drainPermits();
            producer.beginTransaction();
            accepted.acquire(1 + i * 5);
            producer.commitTransaction();
        }
        running.set(false);
        senders.join();

        Map<Audit.Verdict, Long> verdicts = audit.reconcile(kafka);
        assertThat(verdicts).containsOnlyKeys(Audit.Verdict.WRITTEN, Audit.Verdict.SEND_THREW);
        assertThat((long) committed().size()).isEqualTo(verdicts.get(Audit.Verdict.WRITTEN));
    }

    @Test
    void commitInsideACallbackThrows() {
        Producer<String, String> producer = transactional();
        producer.beginTransaction();
        FutureTask<Boolean> commit = new FutureTask<>(producer::commitTransaction, true);
        written(producer.send(record(0, "value"), (metadata, error) -> commit.run()));

        assertThatThrownBy(commit::get)
                .cause()
                .isInstanceOf(KafkaException.class)
                .hasMessageContaining("deadlock");
        producer.commitTransaction();
        assertThat(committed()).containsExactly("value");
    }

    final WaybillProducer<String, String> transactional(String... settings) {
        WaybillProducer<String, String> producer =
                producer(Stream.concat(Stream.of("transactional.id=" + name), Stream.of(settings))
                        .toArray(String[]::new));
        producer.initTransactions();
        return producer;
    }

    final void commit(Producer<String, String> producer, String value) {
        producer.beginTransaction();
        producer.send(record(0, value));
        producer.commitTransaction();
    }

    private List<String> committed() {
        return Topics.values(kafka.readCommitted(name));
    }

    private ConsumerGroupMetadata groupMetadata() {
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", kafka.directBootstrapServers(), "group.id", name),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            return consumer.groupMetadata();
        }
    }
}
