package dev.waybill.internal.caller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.delivery.DeliveryFailure;
import dev.waybill.delivery.TopicWriter;
import dev.waybill.internal.buffer.Mailbox;
import dev.waybill.internal.buffer.RecordAccumulator;
import dev.waybill.internal.completion.ImmediateCallbacks;
import dev.waybill.internal.completion.IncompleteBatches;
import dev.waybill.internal.metrics.ProducerMetrics;
import dev.waybill.internal.model.PartitionLayout;
import dev.waybill.internal.model.ProducerListener;
import dev.waybill.internal.model.SettingsReader;
import dev.waybill.internal.model.TopicLayout;
import dev.waybill.internal.plugin.Configs;
import dev.waybill.internal.plugin.Plugins;
import dev.waybill.internal.support.Nanos;
import dev.waybill.internal.support.VirtualClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** There is no engine here. The tests play its part, from inside a serializer or a wait, to hit one exact moment. */
class RecordSenderTest {
    private static final String TOPIC = "prices";
    private static final ProducerRecord<String, String> RECORD = new ProducerRecord<>(TOPIC, "42");
    private static final Map<String, Object> STOP_ON_FAILURE = Map.of("waybill.stop.on.failure", true);

    private Runnable whileSerializing = () -> {};
    private final VirtualClock clock = new VirtualClock();
    private RecordAccumulator accumulator;

    @Test
    void aRecordIsNotParkedBehindOneThatFailedWhileItWasSerialized() {
        RecordSender<String, String> sender = senderWithParkedRecord();
        whileSerializing = this::expireUnrouted;

        assertStopped(failureOf(sender.sendAsync(RECORD)));
    }

    @Test
    void sendDoesNotPassARecordThatFailedWhileItWaitedForMetadata() {
        RecordSender<String, String> sender = senderWithParkedRecord();
        clock.whileWaiting(this::expireParkedThenFindTopic);
        CompletableFuture<Exception> heard = new CompletableFuture<>();

        assertThat(sender.send(RECORD, (position, error) -> heard.complete(error)))
                .isDone();

        assertStopped(heard.getNow(null));
    }

    @Test
    void aWriterDoesNotPassARecordThatFailedWhileItWaitedForMetadata() {
        TopicWriter writer = senderWithParkedRecord().writer(TOPIC);
        clock.whileWaiting(this::expireParkedThenFindTopic);
        CompletableFuture<Exception> heard = new CompletableFuture<>();
        writer.listener(new TopicWriter.Listener() {
            @Override
            public void onWritten(int partition, int count) {}

            @Override
            public void onFailed(long id, ProducerRecord<byte[], byte[]> record, Exception error) {
                heard.complete(error);
            }
        });

        writer.write(1, null, 0, 0);

        assertStopped(heard.getNow(null));
    }

    @Test
    void onlyMaxBlockCutsARecordsOwnWaitForMetadataShort() {
        RecordSender<String, String> sender =
                sender(Map.of("max.block.ms", 5000, "delivery.timeout.ms", 2000, "request.timeout.ms", 1000));

        for (long returnsAtMs : List.of(2000, 4000, 5000, 5000)) {
            assertThat(sender.send(RECORD, null)).isDone();
            assertThat(Nanos.toMs(clock.nanos())).isEqualTo(returnsAtMs);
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
        CompletableFuture<Exception> doomsTransaction = new CompletableFuture<>();
        accumulator.onFailure(doomsTransaction::complete);

        assertThat(failureOf(sender.sendAsync(RECORD))).hasMessageContaining("interceptor");
        assertThat(doomsTransaction).isCompleted();
    }

    @Test
    void sendAsyncReportsASerializersErrorAsAFailureThatCounts() {
        RecordSender<String, String> sender = sender(STOP_ON_FAILURE);
        whileSerializing = () -> {
            throw new StackOverflowError();
        };

        Throwable error = failureOf(sender.sendAsync(RECORD));

        assertThat(error).hasCauseInstanceOf(StackOverflowError.class);
        assertThat(DeliveryFailure.of(error)).isPresent();
        assertStopped(failureOf(sender.sendAsync(RECORD)));
    }

    private RecordSender<String, String> senderWithParkedRecord() {
        RecordSender<String, String> sender = sender(STOP_ON_FAILURE);
        assertThat(sender.sendAsync(RECORD)).isNotDone();
        return sender;
    }

    private void expireUnrouted() {
        accumulator.topic(TOPIC).awaitingMetadata().expire(Nanos.LONGEST);
    }

    private void expireParkedThenFindTopic() {
        expireUnrouted();
        PartitionLayout partition = new PartitionLayout(1, 0, List.of(1), List.of(1), List.of());
        accumulator.topic(TOPIC).found(new TopicLayout(TOPIC, List.of(partition), Map.of(), null), 0);
    }

    private void assertStopped(Throwable error) {
        assertThat(error).hasMessageContaining("waybill.stop.on.failure");
        assertThat(accumulator.incomplete().totals().pending()).isZero();
    }

    private DeliveryFailure serializerFailure(RuntimeException thrown) {
        whileSerializing = () -> {
            throw thrown;
        };
        return DeliveryFailure.of(failureOf(sender(Map.of()).sendAsync(RECORD))).orElseThrow();
    }

    private static Throwable failureOf(CompletableFuture<RecordMetadata> future) {
        assertThat(future).isCompletedExceptionally();
        return future.handle((position, error) -> error).join();
    }

    private RecordSender<String, String> sender(Map<String, Object> more) {
        Map<String, Object> given = new HashMap<>(more);
        given.put("bootstrap.servers", "127.0.0.1:9092");
        given.put("metric.reporters", "");
        Serializer<String> keys = new StringSerializer();
        Serializer<String> values = (topic, value) -> {
            whileSerializing.run();
            return keys.serialize(topic, value);
        };
        ProducerConfig config = Configs.parse(given, keys, values);
        accumulator = new RecordAccumulator(
                SettingsReader.read(config),
                new IncompleteBatches(clock, new ImmediateCallbacks(), ProducerListener.NONE),
                new Mailbox(() -> {}),
                Runnable::run,
                ProducerListener.NONE,
                new Random(1));
        return new RecordSender<>(
                accumulator, new Plugins<>(config, "test", keys, values, new ProducerMetrics(config, "test")));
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
