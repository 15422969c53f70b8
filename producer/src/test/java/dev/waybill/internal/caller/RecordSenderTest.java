package dev.waybill.internal.caller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.buffer.Transaction;
import dev.waybill.internal.engine.MetadataOnlyProducer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

/** The entrances, at moments that only a single thread can hit exactly. */
class RecordSenderTest {
    private static final String TOPIC = "prices";
    private static final ProducerRecord<String, String> RECORD = new ProducerRecord<>(TOPIC, "42");
    private static final Map<String, Object> STOP_ON_FAILURE =
            Map.of("waybill.stop.on.failure", true, "delivery.timeout.ms", 2000, "request.timeout.ms", 1000);

    private MetadataOnlyProducer producer;

    @Test
    void aRecordDoesNotWaitBehindOneThatFailedWhileItWasSerialized() {
        RecordSender<String, String> sender = senderWithUnroutedRecord();
        producer.whileSerializing = () -> producer.runFor(2000);

        assertStopped(failureOf(sender.sendAsync(RECORD)));
    }

    @Test
    void sendDoesNotPassARecordThatFailedWhileItWaitedForMetadata() {
        RecordSender<String, String> sender = senderWithUnroutedRecord();
        CompletableFuture<Exception> heard = new CompletableFuture<>();

        assertThat(sender.send(RECORD, (position, error) -> heard.complete(error)))
                .isDone();

        assertStopped(heard.getNow(null));
    }

    @Test
    void aWriterDoesNotPassARecordThatFailedWhileItWaitedForMetadata() {
        TopicWriter writer = senderWithUnroutedRecord().writer(TOPIC);
        CompletableFuture<Exception> heard = new CompletableFuture<>();
        writer.listener(onFailure((record, error) -> heard.complete(error)));

        writer.write(1, null, 0, 0);

        assertStopped(heard.getNow(null));
    }

    @Test
    void onlyMaxBlockCutsARecordsOwnWaitForMetadataShort() {
        RecordSender<String, String> sender =
                sender(Map.of("max.block.ms", 5000, "delivery.timeout.ms", 2000, "request.timeout.ms", 1000));

        for (long returnsAtMs : List.of(2000, 4000, 5000, 5000)) {
            assertThat(sender.send(RECORD, null)).isDone();
            assertThat(producer.nowMs()).isEqualTo(returnsAtMs);
        }
    }

    @Test
    void aRecordThatCannotBeSerializedIsItselfAtFault() {
        assertThat(serializerFailure(new SerializationException("no such field")))
                .matches(DeliveryFailure::recordRefused);
        assertThat(serializerFailure(new ClassCastException())).matches(DeliveryFailure::recordRefused);
    }

    @Test
    void aRecordIsNotBlamedForASerializersPassingTrouble() {
        assertThat(serializerFailure(new TimeoutException("the registry is slow"))
                        .recordRefused())
                .isFalse();
    }

    @Test
    void sendAsyncDoesNotThrowWhenAnInterceptorReturnsNull() {
        RecordSender<String, String> sender = sender(Map.of("interceptor.classes", ReturnsNull.class.getName()));
        Transaction transaction = new Transaction();
        producer.shared.sendState.setTransaction(transaction, null);

        assertThat(failureOf(sender.sendAsync(RECORD))).hasMessageContaining("interceptor");
        assertThat(transaction.error()).hasMessageContaining("interceptor");
    }

    @Test
    void sendAsyncReportsASerializersErrorAsAFailureThatCounts() {
        RecordSender<String, String> sender = sender(STOP_ON_FAILURE);
        producer.whileSerializing = () -> {
            throw new StackOverflowError();
        };

        Throwable error = failureOf(sender.sendAsync(RECORD));

        assertThat(error).hasCauseInstanceOf(StackOverflowError.class);
        assertThat(DeliveryFailure.of(error)).isPresent();
        assertStopped(failureOf(sender.sendAsync(RECORD)));
    }

    @Test
    void aWriterDoesNotBlameARecordForTheOneThatFailedItsTransaction() {
        TopicWriter writer = sender(Map.of("max.request.size", 100)).writer(TOPIC);
        producer.topics.put(TOPIC, 1);
        producer.shared.sendState.setTransaction(new Transaction(), null);
        writer.write(1, new byte[200], 0, 200);

        Throwable thrown = catchThrowable(() -> writer.write(2, new byte[1], 0, 1));

        assertThat(thrown).hasCauseInstanceOf(RecordTooLargeException.class);
        assertThat(DeliveryFailure.of(thrown).orElseThrow().recordRefused()).isFalse();
    }

    @Test
    void aWriterDropsTheWholeRecordWhenAnyOfItsCallsThrows() {
        byte[] bytes = new byte[200];
        List<ProducerRecord<byte[], byte[]>> refused = new ArrayList<>();
        TopicWriter writer = sender(Map.of("max.request.size", 100))
                .writer(TOPIC)
                .listener(onFailure((record, error) -> refused.add(record)));
        producer.topics.put(TOPIC, 1);
        List<Runnable> mistakes = List.of(
                () -> writer.timestamp(-1),
                () -> writer.partition(-1),
                () -> writer.key(bytes, 199, 2),
                () -> writer.header(bytes, -1, 1, null, 0, 0),
                () -> writer.header(bytes, 0, 1, bytes, 0, 201),
                () -> writer.header(null, 0, 0, null, 0, 0),
                () -> writer.write(1, bytes, 1, 200));

        for (Runnable mistake : mistakes) {
            writer.key(bytes, 0, 1).header(bytes, 0, 1, null, 0, 0).timestamp(5).partition(0);
            assertThatThrownBy(mistake::run).isInstanceOf(RuntimeException.class);
            writer.write(2, bytes, 0, 200);
        }

        assertThat(refused).hasSameSizeAs(mistakes).allSatisfy(record -> {
            assertThat(record.key()).isNull();
            assertThat(record.headers()).isEmpty();
            assertThat(record.timestamp()).isNull();
            assertThat(record.partition()).isNull();
        });
    }

    private static TopicWriter.Listener onFailure(BiConsumer<ProducerRecord<byte[], byte[]>, Exception> action) {
        return new TopicWriter.Listener() {
            @Override
            public void onWritten(int partition, int count) {}

            @Override
            public void onFailed(long id, ProducerRecord<byte[], byte[]> record, Exception error) {
                action.accept(record, error);
            }
        };
    }

    /** The record expires in a second, and the topic is created as it does. */
    private RecordSender<String, String> senderWithUnroutedRecord() {
        RecordSender<String, String> sender = sender(STOP_ON_FAILURE);
        CompletableFuture<RecordMetadata> first = sender.sendAsync(RECORD);
        first.whenComplete((position, error) -> producer.topics.put(TOPIC, 1));
        producer.runFor(1000);
        assertThat(first).isNotDone();
        return sender;
    }

    private void assertStopped(Throwable error) {
        assertThat(error).hasMessageContaining("waybill.stop.on.failure");
        assertThat(producer.shared.incomplete.totals().pending()).isZero();
    }

    private DeliveryFailure serializerFailure(RuntimeException thrown) {
        RecordSender<String, String> sender = sender(Map.of());
        producer.whileSerializing = () -> {
            throw thrown;
        };
        return DeliveryFailure.of(failureOf(sender.sendAsync(RECORD))).orElseThrow();
    }

    private static Throwable failureOf(CompletableFuture<RecordMetadata> future) {
        assertThat(future).isCompletedExceptionally();
        return future.handle((position, error) -> error).join();
    }

    private RecordSender<String, String> sender(Map<String, Object> more) {
        producer = new MetadataOnlyProducer(more);
        return producer.sender;
    }

    /** A mistaken attempt to filter records. */
    public static final class ReturnsNull implements ProducerInterceptor<String, String> {
        @Override
        public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
            return null;
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception exception) {}

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }
}
